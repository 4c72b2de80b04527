import { once } from 'node:events'
import { join } from 'node:path'
import { answerDialogs, expect, expectAccessible, openInSidebar, runCommand, saved, test } from '../support/app'
import { cli } from '../support/cli'
import { askedIn, weatherCase, weatherProject } from '../support/history'
import { read, tempDir } from '../support/project'
import { chatReply } from '../support/server'

const CLEAR = 'Current weather for one city: rain, wind and temperature.'
const VAGUE = 'Current data for one city.'
const CASES = [
  weatherCase('beijing-now', { input: 'How warm is it in Beijing?' }),
  weatherCase('raining', { input: 'Is it raining in Beijing?' }),
  weatherCase('in-chinese', { input: '北京现在天气怎么样？' }),
  { id: 'tomorrow', input: 'And tomorrow?', expect: { calls: [{ tool: 'get_forecast' }] } },
  { id: 'small-talk', input: 'Good morning!', expect: { calls: [] } },
]

/** Takes rain for a forecast unless the wording is clear, and sends the city as a list for every other Chinese request. */
function scriptedModel() {
  let chinese = 0
  return (request) => {
    const asked = askedIn(request)
    if (request.body.messages.at(-1).role === 'tool' || asked.includes('morning')) return chatReply('There you are.')
    const isForecast = asked.includes('tomorrow') || (asked.includes('raining') && !request.text.includes(CLEAR))
    const city = asked.includes('北京') && chinese++ % 2 ? ['Beijing'] : 'Beijing'
    return chatReply([[isForecast ? 'get_forecast' : 'get_weather', { city }]])
  }
}

test('kill the app in a run, reopen and resume it, read it, compare it with another, and restore the wording', async ({
  launch,
}) => {
  const answer = scriptedModel()
  let hangs = false
  const { dir, server, reword } = await weatherProject(
    CASES,
    (request) => (hangs && askedIn(request).includes('tomorrow') ? undefined : answer(request)),
    {
      model: { price: { input: 2, output: 8 } },
      defaults: { repeats: 4, concurrency: 1 },
      files: {
        'tools/get_forecast.yaml': {
          description: 'The weather tomorrow.',
          fixtures: [{ result: 'Rain', delayMs: 20 }],
        },
      },
    },
  )
  await cli(['run', reword(CLEAR), '--model', 'local', 'mock'])
  reword(VAGUE)

  hangs = true
  const first = await launch({ dir })
  await first.page.getByRole('button', { name: 'Run all' }).click()
  await expect(first.page.getByRole('region', { name: 'Runs' })).toContainText('12/20')
  const killed = once(first.app.process(), 'exit')
  first.app.process().kill('SIGKILL')
  await killed
  hangs = false

  const { app, page } = await launch({ dir, home: first.home })
  const main = page.getByRole('main')
  await openInSidebar(page, 'Run 2')
  await expect(main).toContainText('Interrupted after 12 of 20 trials.')
  await main.getByRole('button', { name: 'Resume' }).click()
  await expect(main).toContainText('14 of 20 trials passed')
  await expect(main).not.toContainText('Interrupted')
  await expect(main.getByRole('row', { name: /^get_weather 8 25% 100%/ })).toBeVisible()
  await expect(main.getByRole('button', { name: 'in-chinese 2/4 passed' })).toBeVisible()
  await expectAccessible(page, 'run')

  const dialog = page.getByRole('dialog')
  await main.getByRole('button', { name: /^city of get_weather 2 failures in 1 case/ }).click()
  await expect(dialog.getByRole('group', { name: 'Trials' }).getByRole('button')).toHaveText([
    /in-chinese/,
    /in-chinese/,
  ])
  await page.keyboard.press('Escape')

  const fixes = page.getByRole('region', { name: 'What to fix first' }).getByRole('listitem')
  await main.locator('.fix-rows > li').last().getByRole('button', { name: 'Edit' }).click()
  await expect(page.getByRole('textbox', { name: 'Description of city' })).toBeFocused()
  await expect(fixes).toHaveText([/calls get_forecast in its place/, /sends \["Beijing"\] where "Beijing" is due/])
  await expect(main.getByRole('list', { name: 'Findings on the schema' })).toHaveText('2 warnings')
  await expectAccessible(page, 'fix-first')
  await main
    .locator('.parameter')
    .getByRole('button', { name: /^2 failures in 1 case/ })
    .click()
  await expect(page.getByRole('list', { name: 'Results' }).locator('.result-id')).toHaveText(['in-chinese'])
  await fixes.getByRole('button', { name: 'Improve get_weather' }).click()
  await expect(dialog).toContainText('get_weather')
  await page.keyboard.press('Escape')

  await openInSidebar(page, 'Run 2')
  await main.getByRole('button', { name: 'Expected get_weather, chose get_forecast: 4 trials' }).click()
  await expect(dialog).toContainText('Is it raining in Beijing?')
  await expect(dialog.locator('.finding')).toContainText('Wrong tool')
  await expectAccessible(page, 'run-trials')
  await page.keyboard.press('Escape')

  const out = tempDir()
  await answerDialogs(app, join(out, 'run.csv'))
  await main.getByRole('button', { name: 'Report' }).click()
  await page.getByRole('menuitem', { name: 'Save as CSV…' }).click()
  await expect(page.getByText(/^Saved .*run\.csv/)).toBeVisible()
  expect(read(out, 'run.csv').trim().split('\r\n')).toHaveLength(21)

  await runCommand(page, 'Record the last run’s replies')
  await expect(page.getByText('Recorded 20 trials')).toBeVisible()
  server.requests.length = 0
  await runCommand(page, 'Replay the recording')
  await expect(page.getByRole('navigation').getByTitle('Run 3')).toContainText('replay · 70%')
  expect(server.requests).toEqual([])

  await openInSidebar(page, 'Run 1')
  await expect(main.getByRole('region', { name: 'Figures of local' })).toContainText('18 of 20 trials passed')
  await expect(main.getByRole('region', { name: 'Figures of mock (stand-in)' })).toBeVisible()
  await expectAccessible(page, 'run-two-models')

  await main.getByRole('button', { name: 'Compare with run 2' }).click()
  await expect(main.getByRole('table', { name: 'Broken' })).toContainText('raining')
  await expect(main.getByRole('region', { name: 'Tool get_weather' }).locator('ins')).toHaveText('data')
  await expectAccessible(page, 'run-diff')
  await main.getByRole('button', { name: 'Restore the wording of run 1' }).click()
  await expect(main).toContainText('The project has the wording of run 1.')
  await saved(page)
  expect(read(dir, 'tools/get_weather.yaml')).toContain(CLEAR)

  await page.getByRole('button', { name: /^The history takes \d+ [KM]B/ }).click()
  await page.getByLabel('Newest runs to keep').fill('1')
  await expectAccessible(page, 'clear-runs')
  await page.getByRole('button', { name: 'Delete the older runs' }).click()
  await expect(page.getByText('Deleted 2 runs.')).toBeVisible()
  await expect(page.getByRole('navigation').getByTitle(/^Run \d$/)).toHaveText([/Run 3/])
})
