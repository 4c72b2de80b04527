import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'yaml'
import {
  answerDialogs,
  editor,
  expect,
  expectAccessible,
  fillEditor,
  openInSidebar,
  runCommand,
  saved,
  test,
} from '../support/app'
import { read, tempDir, tempProject, weatherTool, writeFiles } from '../support/project'
import { withServedTools } from '../support/served'

test('paste Zod, preview the export, save it, and keep an edit to it', async ({ launch }) => {
  const dir = tempProject({
    'callsheet.yaml': { version: 1, models: { lab: { model: 'qwen3-4b', baseUrl: 'http://127.0.0.1:1/v1' } } },
    'tools/get_weather.yaml': weatherTool,
    'tools/search.yaml': { parameters: { type: 'object', properties: { query: { not: { const: '' } } } } },
    'variants/brief.yaml': { tools: { get_weather: { description: 'Weather, briefly.' } } },
  })
  const out = tempDir()
  const { app, page } = await launch({ dir, isTrusted: false })
  const main = page.getByRole('main')
  const code = editor(page, 'Exported code')
  const format = page.getByRole('combobox', { name: 'Format' })

  await page.getByRole('radio', { name: 'Zod' }).click()
  await expect(editor(page, 'Zod')).toContainText('.default("celsius")')
  await fillEditor(page, 'Zod', 'z.object({ city: z.string().describe(describeCity()) })')
  await expect(main).toContainText('Line 1: Pasted code is never run')
  await expectAccessible(page, 'zod')
  await fillEditor(page, 'Zod', 'z.object({ city: z.string().trim(), days: z.int().max(7).default(1) })')
  await expect(main).toContainText('.trim() was left out')
  await saved(page)
  expect(parse(read(dir, 'tools/get_weather.yaml')).parameters).toEqual({
    type: 'object',
    properties: { city: { type: 'string' }, days: { type: 'integer', maximum: 7, default: 1 } },
    required: ['city'],
  })

  await runCommand(page, 'Export the tools')
  await expect(code).toContainText('days: z.int().max(7).default(1)')
  await expect(main).toContainText('Sends the same definition as Callsheet does')
  await answerDialogs(app, out)
  await page.getByRole('button', { name: 'Save' }).click()
  await expect(main).toContainText('Up to date')
  expect(existsSync(join(out, 'search.ts'))).toBe(true)
  await page.getByRole('button', { name: 'Copy' }).click()
  await expect.poll(() => app.evaluate(({ clipboard }) => clipboard.readText())).toBe(read(out, 'get_weather.ts'))
  await expectAccessible(page, 'export')

  writeFiles(out, { 'get_weather.ts': '// Mine now' })
  await page.getByRole('button', { name: 'Check for drift' }).click()
  await page.getByRole('button', { name: '1 file differs' }).click()
  await expect(page.getByText('was edited since the export')).toBeVisible()
  await page.keyboard.press('Escape')
  await page.getByRole('combobox', { name: 'Variant' }).selectOption('brief')
  await page.getByRole('button', { name: 'Save' }).click()
  await expect(page.getByRole('dialog')).toContainText('get_weather.ts was edited since the export')
  expect(read(out, 'get_weather.ts')).toBe('// Mine now')
  await page.getByRole('button', { name: 'Overwrite' }).click()
  await expect(main).toContainText('Up to date')
  expect(read(out, 'get_weather.ts')).toContain('Weather, briefly.')

  await page.getByRole('combobox', { name: 'File' }).selectOption('search.ts')
  await expect(main).toContainText('Fill in handle in search.handler.ts')
  const filledIn = read(out, 'search.handler.ts').replace('"ok"', '"found"')
  writeFiles(out, { 'search.handler.ts': filledIn })
  await page.getByRole('button', { name: 'Save' }).click()
  await expect(main).not.toContainText('Fill in')
  await expect(main).toContainText('Up to date')
  expect(read(out, 'search.handler.ts')).toBe(filledIn)
  await page.getByRole('combobox', { name: 'File' }).selectOption('get_weather.ts')

  const model = page.getByRole('combobox', { name: 'The agent’s model' })
  await page.getByRole('checkbox', { name: 'LangGraph agent' }).check()
  await expect(model.locator(':checked')).toHaveText('Model: mock (stand-in)')
  await expect(main).toContainText('The model is a stand-in')
  await expectAccessible(page, 'export-agent')
  await model.selectOption('lab')
  await expect(main.getByText(/^Needs .*@langchain\/openai/)).toBeVisible()
  await page.getByRole('checkbox', { name: 'LangGraph agent' }).uncheck()

  await page.getByRole('checkbox', { name: 'Plain Zod' }).check()
  await expect(page.getByRole('row', { name: 'required ["city"] ["city","days"]' })).toBeVisible()
  await expectAccessible(page, 'plain-zod')
  await format.selectOption('openai')
  await page.getByRole('checkbox', { name: 'Strict mode' }).check()
  await expect(page.getByRole('row', { name: 'get_weather.additionalProperties absent false' })).toBeVisible()

  await format.selectOption('ai-sdk')
  await expect(code).toContainText('import { tool } from "ai"')
  await expect(main.getByText(/^Needs .*ai@6, zod@4/)).toBeVisible()
  await expectAccessible(page, 'export-ai-sdk')

  await format.selectOption('python')
  await expect(code).toContainText('class Args(Arguments)')
  await openInSidebar(page, 'search')
  await page.getByRole('tab', { name: 'Export' }).click()
  await expect(main).toContainText('Pydantic cannot say this schema exactly: it uses not at properties.query')
})

test('an MCP client starts the tools from the settings that the window gives, once the folder is trusted', async ({
  launch,
}) => {
  const dir = tempProject({
    'tools/get_weather.yaml': weatherTool,
    'tools/search.yaml': { description: 'Searches.' },
    'variants/brief.yaml': { tools: { get_weather: { description: 'Weather, briefly.' } } },
  })
  const { app, page } = await launch({ dir, isTrusted: false })
  const dialog = page.getByRole('dialog')
  await runCommand(page, 'Serve the tools over MCP')
  await expect(dialog.getByRole('button', { name: 'Copy' })).toBeDisabled()
  await expectAccessible(page, 'serve-untrusted')
  await dialog.getByRole('button', { name: 'Trust this folder' }).click()
  await expect(dialog).toContainText('mcpServers')
  await page.keyboard.press('Escape')

  await page.getByRole('tab', { name: 'Export' }).click()
  await page.getByRole('radio', { name: 'This tool' }).click()
  await page.getByRole('combobox', { name: 'Variant' }).selectOption('brief')
  await page.getByRole('button', { name: 'Serve' }).click()
  await expect(dialog).toContainText('it can call get_weather, worded as in brief')
  await expectAccessible(page, 'serve')
  await withServedTools(app, page, async (client) => {
    expect((await client.listTools()).tools).toMatchObject([{ name: 'get_weather', description: 'Weather, briefly.' }])
    const { content } = await client.callTool({ name: 'get_weather', arguments: { city: 'Beijing' } })
    expect(content).toEqual([{ type: 'text', text: '{"temp":25.3}' }])
  })
})
