import { chromium, expect, test, type Page } from '@playwright/test'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { editor, expectAccessible, fillEditor, runCommand, saved } from '../support/app'
import { spawnCli } from '../support/cli'
import { read, tempDir, tempProject, writeFiles } from '../support/project'
import { findChromium } from '../support/runtimes.js'

const project = (name: string) =>
  tempProject({
    'callsheet.yaml': { version: 1, name },
    'tools/greet.yaml': { description: `Greets for ${name}.`, code: './greet.ts' },
    'tools/greet.ts': 'export default () => "hi"',
    'cases/all.yaml': [{ id: 'thanks', input: 'Thanks.', expect: { calls: [] } }],
  })

test('each tab works on its own project, and two on one project follow each other @browser', async () => {
  const [a, b, home] = [project('Alpha'), project('Beta'), tempDir()]
  const server = spawnCli(['open', a, '--web'], { CALLSHEET_HOME: home, DISPLAY: '', WAYLAND_DISPLAY: '' })
  const browser = await chromium.launch({ executablePath: findChromium() })
  try {
    const [line] = await once(createInterface(server.stdout), 'line')
    const context = await browser.newContext()
    const openTab = async () => {
      const page = await context.newPage()
      await page.goto(/http:\S+/.exec(line)![0])
      await expect(page).toHaveTitle(/^Alpha/, { timeout: 30_000 })
      return page
    }
    const trustButton = (page: Page) => page.getByRole('button', { name: 'Trust this folder' })
    const [first, second] = [await openTab(), await openTab()]
    await fillEditor(first, 'Description', 'Seen in both.')
    await expect(editor(second, 'Description')).toContainText('Seen in both.')

    await runCommand(second, 'Open folder')
    await second.getByRole('textbox', { name: 'Folder' }).fill(b)
    await second.keyboard.press('Enter')
    await expect(second).toHaveTitle(/^Beta/)
    await first.reload()
    await trustButton(first).click()
    await expect(trustButton(first)).toBeHidden()
    await fillEditor(first, 'Description', 'Only in Alpha.')
    await saved(first)
    expect(JSON.parse(read(home, 'preferences.json')).trusted).toEqual([a])
    expect(read(a, 'tools/greet.yaml')).toContain('Only in Alpha.')
    expect(read(b, 'tools/greet.yaml')).toContain('Greets for Beta.')
    await expect(trustButton(second)).toBeVisible()

    writeFiles(a, { 'callsheet.yaml': 'version: 1\nsytem: Be brief.\n' })
    await first.getByRole('button', { name: 'Run all' }).click()
    await expect(first.getByRole('complementary')).toContainText('callsheet.yaml:2: Unknown key')
    await expectAccessible(first, 'refused-run')
  } finally {
    await browser.close()
    server.kill()
    await once(server, 'exit')
  }
})
