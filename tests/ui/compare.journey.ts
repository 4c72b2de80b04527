import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'yaml'
import { expect, expectAccessible, fillEditor, openInSidebar, saved, test } from '../support/app'
import { read, tempProject, writeFiles } from '../support/project'
import { startServer } from '../support/server'
import { casesAbout, describing, lookupTool, startWordingModel } from '../support/wording'

const EXPLICIT = 'Looks up news and prices, by topic.'

test('makes a variant, compares it, reads the verdict and adopts it', async ({ launch }) => {
  const model = await startWordingModel()
  const dir = tempProject({
    'callsheet.yaml': model.settings({}, { firstTurn: true }),
    'tools/lookup.yaml': lookupTool,
    'tools/ticker.yaml': { ...lookupTool, name: 'ticker', description: 'Has prices.' },
    'cases/all.yaml': [
      ...casesAbout('news', 14),
      ...casesAbout('Looks', 4, 'lookup', { tags: ['few'] }),
      ...casesAbout('prices', 1, 'ticker', { tags: ['few'] }),
      { id: 'small-talk', input: 'news bores me', expect: { calls: [] } },
    ],
  })
  const { page } = await launch({ dir })
  const button = (name: string) => page.getByRole('button', { name, exact: true })

  await button('Try another wording').click()
  await page.getByRole('dialog').getByLabel('Name').fill('explicit')
  await button('Create').click()
  await expect(page.getByRole('heading', { name: 'explicit' })).toBeVisible()
  await expect(page.getByRole('textbox', { name: 'Description', exact: true })).toBeFocused()
  await fillEditor(page, 'Description', EXPLICIT)
  await fillEditor(page, 'Description of topic', 'One word')
  await page.getByLabel('topic, shown as').pressSequentially('topic_name')
  await saved(page)
  expect(parse(read(dir, 'variants/explicit.yaml')).tools.lookup).toEqual({
    description: EXPLICIT,
    parameters: { properties: { topic: { description: 'One word' } } },
    renameArgs: { topic: 'topic_name' },
  })
  await expectAccessible(page, 'variant')

  await button('Compare…').click()
  await page.getByRole('combobox', { name: 'Cases' }).selectOption('few')
  await expect(page.getByText('5 cases are too few for a verdict')).toBeVisible()
  await expectAccessible(page, 'compare-setup')
  await page.getByRole('combobox', { name: 'Cases' }).selectOption('')
  await page.getByLabel('Repeats').fill('2')
  await expect(page.getByText('It takes 80 requests.')).toBeVisible()
  await button('Start').click()

  await expect(
    page.getByRole('heading', { name: /^explicit is better: \+60 points \(95% interval .*more tokens a request/ }),
  ).toBeVisible()
  expect(model.requests).toHaveLength(80)
  await expect(page.locator('.card', { hasText: 'Cases that got worse' })).toContainText(
    /prices-1.*every repeat.*2\/2 → 0\/2/,
  )
  await expect(page.locator('.card', { hasText: 'Why trials failed' })).toContainText(/No call28 → 0/)
  await expect(page.locator('.compare-fix')).toHaveText([
    /^NewThe description of lookup.*where no such call is due.*0 → 2$/,
    /^NewThe description of ticker.*calls lookup in its place.*0 → 2$/,
    /^FixedThe description of lookup.*does not call it.*28 → 0$/,
  ])
  await expectAccessible(page, 'comparison')

  await button('prices-1, explicit: 0/2, worse').click()
  await expect(page.getByRole('region', { name: 'base' })).toContainText('2 of 2 passed')
  await expect(page.getByRole('region', { name: 'explicit' })).toContainText('Wrong tool')
  await expectAccessible(page, 'comparison-pair')
  await page.keyboard.press('Escape')

  const before = ['tools/lookup.yaml', 'cases/all.yaml', 'variants/explicit.yaml'].map((file) => [
    file,
    read(dir, file),
  ])
  await button('Adopt explicit').click()
  await expect.poll(() => existsSync(join(dir, 'variants/explicit.yaml'))).toBe(false)
  expect(parse(read(dir, 'tools/lookup.yaml'))).toMatchObject({
    description: EXPLICIT,
    parameters: { required: ['topic_name'] },
  })
  expect(parse(read(dir, 'cases/all.yaml'))[0].expect.calls[0].args).toEqual({ topic_name: 'news' })

  await openInSidebar(page, 'Comparison 1')
  await expect(page.getByText('Adopted', { exact: true })).toBeVisible()
  await page.getByRole('heading', { name: 'What explicit changes' }).evaluate((heading) => heading.scrollIntoView())
  await expect(page.locator('.word-diff ins', { hasText: 'One word' })).toBeVisible()
  await expectAccessible(page, 'comparison-adopted')

  await page.keyboard.press('ControlOrMeta+Z')
  await expect.poll(() => existsSync(join(dir, 'variants/explicit.yaml'))).toBe(true)
  await saved(page)
  for (const [file, text] of before) expect(read(dir, file)).toBe(text)

  await openInSidebar(page, 'lookup')
  await fillEditor(page, 'Description', 'Written after the comparison.')
  await openInSidebar(page, 'Comparison 1')
  await button('Adopt explicit').click()
  await expect(page.getByRole('dialog')).toContainText('Adopting overwrites the description of lookup')
  await expectAccessible(page, 'adopt-over-newer')
  await page.keyboard.press('Escape')
  await saved(page)
  expect(read(dir, 'tools/lookup.yaml')).toContain('Written after the comparison.')
  await page.keyboard.press('ControlOrMeta+Z')
  await expect.poll(() => read(dir, 'tools/lookup.yaml')).not.toContain('Written after')

  await openInSidebar(page, 'explicit')
  await page.getByRole('tab', { name: 'Comparisons' }).click()
  const verdict = page.getByRole('heading', { name: /is better/ })
  await expect(verdict).toBeVisible()
  writeFiles(dir, { 'variants/explicit.yaml': describing('Another idea.') })
  await expect(page.getByText('measured another wording under this name')).toBeVisible()
  await expect(verdict).toBeHidden()
  await expectAccessible(page, 'variant-reworded')
  await page.getByRole('main').getByRole('button', { name: 'Comparison 1' }).click()
  await expect(page.getByText('The wording of explicit has changed since.')).toBeVisible()
})

test('manages variants, is told of an impossible one, and compares a small suite on the mock', async ({ launch }) => {
  const dir = tempProject({
    'tools/lookup.yaml': lookupTool,
    'cases/all.yaml': casesAbout('news', 3).map((testCase) => ({
      ...testCase,
      expect: { calls: [{ tool: 'lookup', args: { topic: { $contains: '' } } }] },
    })),
    'variants/first.yaml': describing('Looks up news.'),
  })
  const { page } = await launch({ dir })
  const button = (name: string) => page.getByRole('button', { name, exact: true })
  const choose = async (name: string) => {
    await page.getByRole('main').getByRole('button', { name: 'More actions' }).click()
    await page.getByRole('menuitem', { name }).click()
  }

  await openInSidebar(page, 'first')
  await choose('Duplicate')
  await choose('Rename')
  await page.getByRole('dialog').getByLabel('Name').fill('base')
  await expect(page.getByText('That name is taken.')).toBeVisible()
  await page.getByRole('dialog').getByLabel('Name').fill('第二')
  await button('Rename').click()
  await choose('Delete')
  await button('Undo').click()

  await page.getByRole('radio', { name: 'JSON Schema' }).click()
  await fillEditor(page, 'JSON Schema', '{ "type": "object", "properties": {} }')
  await expect(page.getByText('makes the case news-1 impossible to pass')).toBeVisible()
  await button('Reset this tool').click()
  await expect(page.getByText('impossible to pass')).toBeHidden()
  await page.getByRole('tab', { name: 'System prompt and routing' }).click()
  await fillEditor(page, 'System prompt', '请使用工具。')
  await page.getByLabel('Pick a category first').check()
  await saved(page)
  expect(parse(read(dir, 'variants/第二.yaml'))).toEqual({ system: '请使用工具。', routing: 'category' })
  expect(existsSync(join(dir, 'variants/first-2.yaml'))).toBe(false)
  await expectAccessible(page, 'variant-prompt')

  await button('Compare…').click()
  await page.getByRole('checkbox', { name: 'first', exact: true }).check()
  await page.getByLabel('Stop early').check()
  await page.keyboard.press('ControlOrMeta+Enter')
  await expect(
    page.getByRole('heading', { name: /^first did better on news-.*too few for a verdict.*word overlap only/ }),
  ).toBeVisible()
  await expect(page.getByRole('columnheader', { name: '第二' })).toBeVisible()
  await expectAccessible(page, 'comparison-small')

  await openInSidebar(page, 'first')
  await page.getByRole('tab', { name: 'Comparisons' }).click()
  await page.getByRole('main').getByRole('button', { name: 'Comparison 1' }).click()
  await expect(page.getByRole('heading', { name: 'Comparison 1' })).toBeVisible()
})

test('a server’s instructions are reworded and adopted, and a comparison of errors shows the error', async ({
  launch,
}) => {
  const model = await startServer((_, response) => response.writeHead(400).end('{"error":{"message":"Bad schema"}}'))
  const dir = tempProject({
    'callsheet.yaml': {
      ...model.settings({}, { firstTurn: true }),
      mcpServers: { desk: { command: 'desk', instructions: 'Look first.' } },
    },
    'tools/lookup.yaml': { ...lookupTool, mcp: { server: 'desk' } },
    'cases/desk/news.yml': casesAbout('news', 2),
    'cases/main.yaml': casesAbout('prices', 1),
    'variants/firm.yaml': {},
  })
  const { page } = await launch({ dir })
  const button = (name: string) => page.getByRole('button', { name, exact: true })

  await openInSidebar(page, 'firm')
  await page.getByRole('tab', { name: 'System prompt and routing' }).click()
  await fillEditor(page, 'Instructions of desk', 'Always look first.')
  await expectAccessible(page, 'variant-instructions')
  await button('Compare…').click()
  await button('Start').click()
  await expect(page.getByRole('heading', { name: /^No result for firm.*Bad schema/ })).toBeVisible()
  await expectAccessible(page, 'comparison-errors')

  await openInSidebar(page, 'firm')
  await button('Adopt').click()
  await expect(page.getByLabel('Instructions')).toHaveValue('Always look first.')
  await expectAccessible(page, 'server-instructions')
})
