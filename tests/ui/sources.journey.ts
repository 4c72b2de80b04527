import { answerDialogs, editor, expect, expectAccessible, fillEditor, openInSidebar, saved, test } from '../support/app'
import { read, writeFiles } from '../support/project'
import { AGENT, FORECAST, git, RAIN_CASE, replaceIn, tempRepository } from '../support/repository'

const PETS =
  'openapi: 3.1.0\nservers: [{ url: "http://127.0.0.1:9" }]\npaths:\n  /pets:\n    get: { operationId: listPets, summary: Lists the pets. }\n'
const MINE = 'Forecast for tomorrow in one city: whether it will rain or snow.'
const THEIRS = 'Weather outlook for tomorrow in one city: whether it will rain.'

test('from the welcome screen and a repository, through a conflict with an outside edit, to an applied patch', async ({
  launch,
}) => {
  const repository = tempRepository({ ...AGENT, 'api/pets.yaml': PETS })
  const { app, page } = await launch()
  const button = (name: string | RegExp) => page.getByRole('button', { name, exact: true })
  const mark = (name: string) => page.getByRole('navigation').getByTitle('get_outlook').getByRole('img', { name })

  await button(/^Use the tools in my code/).click()
  await page.getByLabel('Repository').fill(`${repository}/`)
  await expect(page.getByRole('group', { name: 'Folders' })).toHaveText('Upapisrc')
  await expectAccessible(page, 'sources-choose')
  await answerDialogs(app, repository)
  await button('Browse…').click()
  await expect(page.getByRole('dialog')).toContainText('forecast, add')
  await expectAccessible(page, 'sources-files')
  await page.getByLabel('api/pets.yaml').uncheck()
  await button('Trust and link 1 file').click()
  await expect(mark('Same as the source')).toBeVisible({ timeout: 60_000 })

  writeFiles(repository, { 'callsheet/cases/main.yaml': [RAIN_CASE] })
  await openInSidebar(page, 'get_outlook')
  replaceIn(repository, 'src/tools.ts', FORECAST, 'Gets data.')
  await expect(mark('Changed in the source')).toBeVisible({ timeout: 60_000 })
  await expect(editor(page, 'Description')).toContainText('Gets data.')
  await button(/^Run all/).click()
  await expect(page.getByRole('complementary').getByRole('img', { name: 'Failed' })).toBeVisible({ timeout: 60_000 })
  await expectAccessible(page, 'sources-changed')

  await fillEditor(page, 'Description', MINE)
  await expect(mark('Edited here')).toBeVisible()
  await saved(page)
  await button(/^Run all/).click()
  await expect(page.getByRole('complementary').getByRole('img', { name: 'Passed', exact: true })).toBeVisible({
    timeout: 60_000,
  })
  await expect(page.getByRole('complementary')).toContainText('Not shipped yet')
  await expectAccessible(page, 'sources-edited')

  replaceIn(repository, 'src/tools.ts', 'Gets data.', THEIRS)
  replaceIn(repository, 'src/texts.ts', 'The name of a city.', 'The name of a city, such as 北京.')
  replaceIn(
    repository,
    'src/tools.ts',
    'export const add',
    `export const time = tool(() => '12:00', { name: 'get_time', description: 'The time of day.', schema: z.object({}) })\nexport const add`,
  )
  await expect(page.getByRole('group', { name: 'In the source' })).toContainText(THEIRS, { timeout: 60_000 })
  await expect(page.getByRole('group', { name: 'Here', exact: true })).toContainText(MINE)
  await button(/^Run all/).click()
  await expect(page.getByText(/Conflict in/)).toBeVisible()
  await expectAccessible(page, 'sources-conflict')
  await openInSidebar(page, 'Sources')
  await expect(page.getByRole('main')).toContainText('get_time')
  await expectAccessible(page, 'sources-page')
  await button('Keep mine').click()
  await expect(page.getByText(/Conflict in/)).toBeHidden()
  await button('Add').click()
  await expect(mark('Edited here')).toBeVisible()
  await saved(page)
  expect(read(repository, 'callsheet/tools/get_outlook.yaml')).toContain('rain or snow')
  expect(read(repository, 'callsheet/tools/get_outlook.yaml')).toContain('北京')
  expect(read(repository, 'callsheet/tools/get_time.yaml')).toContain('The time of day.')

  await button('Compare with git…').click()
  await expectAccessible(page, 'sources-against')
  await button('Start').click()
  await expect(page.getByRole('main')).toContainText('What changed since HEAD', { timeout: 60_000 })
  await expect(page.getByRole('main')).toContainText('get_time is new')
  await expectAccessible(page, 'sources-verdict')

  git(repository, 'commit', '-qam', 'The outside edits')
  const changed = () => git(repository, 'diff', '-U0').match(/^[+-] .*/gm)
  const dialog = page.getByRole('dialog')
  await openInSidebar(page, 'get_outlook')
  await page.getByRole('main').getByRole('button', { name: 'Apply to source…' }).first().click()
  await expect(dialog.getByRole('region', { name: 'src/tools.ts' })).toContainText(MINE, { timeout: 60_000 })
  expect(changed()).toBeNull()
  await button('Write 1 description').click()
  await expect(mark('Same as the source')).toBeVisible({ timeout: 60_000 })
  await expect(dialog).toBeHidden({ timeout: 60_000 })
  expect(changed()).toEqual([`-  description: '${THEIRS}',`, `+  description: '${MINE}',`])
  await openInSidebar(page, 'Sources')
  await expect(page.getByRole('main')).toContainText('The last apply wrote 1 description')
  await expectAccessible(page, 'sources-applied')
  await button('Undo the apply').click()
  await expect(page.getByText(/^Put back 1 description/)).toBeVisible({ timeout: 60_000 })
  await expect(mark('Edited here')).toBeVisible()
  expect(changed()).toBeNull()

  const properties = { a: { type: 'integer', description: 'The first number.' } }
  const tools = {
    get_outlook: { parameters: { properties: { city: { description: '城市名，例如北京。' } } } },
    add: { parameters: { properties } },
  }
  writeFiles(repository, { 'callsheet/variants/clearer.yaml': { tools } })
  await openInSidebar(page, 'clearer')
  await expectAccessible(page, 'sources-variant')
  await page.getByRole('main').getByRole('button', { name: 'Apply to source…' }).click()
  await expect(dialog.getByRole('region', { name: 'For you to change' })).toContainText(/src\/tools\.ts:\d+/, {
    timeout: 60_000,
  })
  await expectAccessible(page, 'sources-apply')
  await button('Write 3 descriptions').click()
  await expect(dialog).toBeHidden({ timeout: 60_000 })
  expect(read(repository, 'src/texts.ts')).toBe(`export const CITY = '城市名，例如北京。'\n`)
  expect(read(repository, 'src/tools.ts')).toContain(`a: z.number().describe('The first number.')`)
})
