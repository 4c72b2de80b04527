import { chromium } from '@playwright/test'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { setTimeout as delay } from 'node:timers/promises'
import { parse } from 'yaml'
import { editor, expect, expectAccessible, fillEditor, openInSidebar, runCommand, saved, test } from '../support/app'
import { spawnCli } from '../support/cli'
import { read, tempDir, tempProject, writeFiles } from '../support/project'
import { findChromium } from '../support/runtimes.js'

const object = (properties) => ({ type: 'object', properties })
const [text, number] = [{ type: 'string' }, { type: 'number' }]

test('drafts, set-aside bodies and unsaved edits follow a rename, and outlast a restart on a new port @browser', async () => {
  const http = (name) => ({ url: `http://127.0.0.1/{{args.${name}}}` })
  const dir = tempProject({
    'tools/find.yaml': { name: 'find', parameters: object({ city: text }), http: http('city') },
  })
  const file = () => parse(read(dir, 'tools/search.yaml'))
  const home = tempDir()
  const browser = await chromium.launch({ executablePath: findChromium() })
  const servers = []
  const serve = async () => {
    const server = spawnCli(['open', dir, '--web'], { CALLSHEET_HOME: home, DISPLAY: '', BROWSER: 'none' })
    servers.push(server)
    for await (const line of createInterface(server.stdout)) if (/http:\S+/.test(line)) return /http:\S+/.exec(line)[0]
  }
  const openTab = async (url) => {
    const tab = await (await browser.newContext()).newPage()
    await tab.goto(url)
    return tab
  }
  try {
    const url = await serve()
    const [first, second] = [await openTab(url), await openTab(url)]
    await first.getByRole('tab', { name: 'Body' }).click()
    await first.getByRole('radio', { name: 'Fixtures' }).click()
    await expect(first.getByRole('radio', { name: 'Fixtures' })).toBeChecked()
    await first.getByRole('tab', { name: 'Definition' }).click()
    await first.getByLabel('Name of city').fill('place')
    await first.keyboard.press('Enter')
    await first.getByRole('radio', { name: 'JSON Schema' }).click()
    await fillEditor(first, 'JSON Schema', '{"type": "object", "half')
    await expect(second.getByRole('main')).toContainText('unfinished edit')

    await runCommand(first, 'Rename this tool')
    await first.getByRole('dialog').getByLabel('Name').fill('search')
    await first.keyboard.press('Enter')
    await saved(first)
    // As on a busy disk. Once the window says that an edit is kept, a crash must not lose it.
    await first.route('**/api/project.keep?*', (route) => delay(1500).then(() => route.continue()))
    writeFiles(dir, { 'callsheet.yaml': 'version: 99\n' })
    await fillEditor(first, 'Description', '还没保存。')
    await expect(first.getByRole('alert').filter({ hasText: 'not saved' })).toBeVisible()
    servers[0].kill('SIGKILL')
    await once(servers[0], 'exit')
    const parameters = object({ place: text, theirs: number })
    writeFiles(dir, { 'callsheet.yaml': 'version: 1\n', 'tools/search.yaml': { ...file(), parameters } })

    const page = await openTab(await serve())
    await expect.poll(file).toMatchObject({ description: '还没保存。', parameters })
    await page.getByRole('radio', { name: 'JSON Schema' }).click()
    await expect(editor(page, 'JSON Schema')).toContainText('"half')
    await fillEditor(page, 'JSON Schema', JSON.stringify(object({ place: text, mine: text })))
    await expect.poll(() => Object.keys(file().parameters.properties)).toEqual(['place', 'mine', 'theirs'])
    await page.getByRole('tab', { name: 'Body' }).click()
    await page.getByRole('radio', { name: 'HTTP' }).click()
    await expect.poll(() => file().http).toEqual(http('place'))
  } finally {
    await browser.close()
    for (const server of servers) server.kill()
  }
})

test('undo, dialogs and boxes do only what the screen says', async ({ launch }) => {
  const tool = { name: 'double', description: 'Old.', parameters: object({ n: number }), code: './double.ts' }
  const asking = (n) => ({ id: `of-${n}`, input: `${n}?`, expect: { calls: [{ tool: 'double', args: { n } }] } })
  const dir = tempProject({
    'tools/double.yaml': tool,
    'tools/double.ts': 'export default ({ n }) => n * 2',
    'cases/all.yaml': [asking(1), asking(2)],
  })
  const { app, page } = await launch({ dir })
  const [tryIt, dialog] = [page.getByRole('form', { name: 'Try it' }), page.getByRole('dialog')]
  const messages = page.getByRole('status', { name: 'Messages' })

  await test.step('what version 0.1 left in local storage is taken up', async () => {
    await page.evaluate((folder) => {
      localStorage.setItem(`drafts:${folder}`, JSON.stringify({ 'tools/double.schema.json': '{"half' }))
    }, dir)
    await page.reload()
    await expect.poll(() => page.evaluate(() => Object.keys(localStorage).join())).not.toContain('drafts')
    await page.reload()
    await page.getByRole('button', { name: 'Discard it' }).click()
  })

  await test.step('an undo keeps an outside edit', async () => {
    await fillEditor(page, 'Description', 'Mine.')
    await saved(page)
    writeFiles(dir, { 'tools/double.yaml': { ...tool, description: 'Mine.', category: 'theirs' } })
    await expect(page.getByLabel('Category')).toHaveValue('theirs')
    await runCommand(page, 'Undo')
    await expect.poll(() => parse(read(dir, 'tools/double.yaml'))).toEqual({ ...tool, category: 'theirs' })
  })

  await test.step('nothing runs on 2 while its box shows 2x', async () => {
    await page.getByRole('tab', { name: 'Body' }).click()
    await tryIt.getByLabel('n', { exact: true }).pressSequentially('2x')
    await tryIt.getByRole('button', { name: 'Call' }).click()
    await expect(tryIt.getByLabel('n', { exact: true })).toBeFocused()
    await page.getByRole('button', { name: 'Run all' }).click()
    await expect(page.getByText('Nothing was started')).toBeVisible()
    await expect(tryIt).not.toContainText('Returned')
  })

  await test.step('a fixture is offered only to a case that it fits', async () => {
    for (const [n, offered] of [
      ['3', ''],
      ['2', 'of-2'],
    ]) {
      await tryIt.getByLabel('n', { exact: true }).fill(n)
      await page.keyboard.press('Enter')
      await expect(tryIt.getByRole('status')).toHaveText(String(n * 2))
      await tryIt.getByRole('button', { name: 'Save as fixture' }).click()
      await expect(dialog.getByLabel('Keep this result in')).toHaveValue(offered)
      if (offered) break
      await expectAccessible(page, 'no-case-fits')
      await page.keyboard.press('Escape')
    }
  })

  await test.step('the menu does nothing behind a dialog', async () => {
    await app.evaluate(({ Menu }) => {
      const items = Menu.getApplicationMenu().items.flatMap(({ submenu }) => submenu.items)
      items.find(({ label }) => label === 'Close project').click()
    })
    await dialog.getByRole('button', { name: 'Save' }).click()
    await expect.poll(() => read(dir, 'cases/all.yaml')).toContain('result: 4')
  })

  await test.step('a toast undoes its own step, which follows a later rename', async () => {
    await page.getByRole('navigation').getByTitle('of-1').click({ button: 'right' })
    await page.getByRole('menuitem', { name: 'Delete' }).click()
    await openInSidebar(page, 'double')
    await page.keyboard.press('F2')
    await dialog.getByLabel('Name').fill('twice')
    await page.keyboard.press('Enter')
    await messages.getByRole('button', { name: 'Undo' }).last().click()
    await expect
      .poll(() => parse(read(dir, 'cases/all.yaml')).map((testCase) => testCase.expect.calls[0].tool))
      .toEqual(['twice', 'twice'])
  })
})
