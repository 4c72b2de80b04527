import { expect, expectAccessible, openInSidebar, test } from '../support/app'
import { tempProject } from '../support/project'
import { chatReply, startServer } from '../support/server'
import { casesAbout, describing, lookupTool, replyByWording } from '../support/wording'

test('runs two models side by side, and stops and resumes a comparison on both', async ({ launch }) => {
  let mostReplies = Infinity
  const server = await startServer(({ body }, _response, index) => {
    if (index >= mostReplies) return undefined
    return body.model === 'large' ? chatReply([['lookup', { topic: 'news' }]]) : replyByWording(body)
  })
  const model = (name: string, input: number) => ({ model: name, baseUrl: server.url, price: { input, output: input } })
  const dir = tempProject({
    'callsheet.yaml': {
      version: 1,
      models: { small: model('small', 1), large: model('large', 10) },
      defaults: { model: 'small', firstTurn: true, repeats: 3 },
    },
    'tools/lookup.yaml': lookupTool,
    'cases/all.yaml': [...casesAbout('news', 16), ...casesAbout('Looks', 2)],
    'variants/explicit.yaml': describing('Looks up news.'),
  })
  const { page } = await launch({ dir })
  const button = (name: string) => page.getByRole('button', { name, exact: true })
  const [main, panel] = [page.getByRole('main'), page.getByRole('complementary')]

  await button('Run options').click()
  await expect(page.getByLabel('First turn only')).toBeChecked()
  await page.keyboard.press('Escape')
  await button('Model: small').click()
  await page.getByText('Also large').click()
  await button('Run all').click()
  await expect(page.getByRole('dialog')).toContainText(/108 requests.*costs roughly \$/)
  await expectAccessible(page, 'large-run')
  expect(server.requests).toEqual([])
  await button('Run').click()
  await expect(panel).toContainText(/small2 of 18 passed.*large16 of 18 passed/)
  await expectAccessible(page, 'two-models')
  await openInSidebar(page, 'Run 1')
  await expect(main).toContainText(/11%.*89%/s)
  await expectAccessible(page, 'two-models-run')

  await openInSidebar(page, 'explicit')
  await button('Compare…').click()
  await expect(main).toContainText('It takes 216 requests')
  mostReplies = server.requests.length + 48
  await button('Start').click()
  await expect(main).toContainText('48 of 216')
  await expectAccessible(page, 'comparison-under-way')
  await main.getByRole('button', { name: 'Stop' }).click()
  await expect(main).toContainText('Incomplete, after 48 of 216 trials')
  await expectAccessible(page, 'comparison-stopped')

  mostReplies = Infinity
  await button('Resume').click()
  await expect(main.getByRole('heading', { name: /explicit is better/ })).toBeVisible()
  await expect(main).not.toContainText('Incomplete')
  await expectAccessible(page, 'comparison-two-models')
})
