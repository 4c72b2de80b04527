import { renameSync } from 'node:fs'
import { editor, expect, expectAccessible, fillEditor, openInSidebar, saved, test } from '../support/app'
import { read, tempProject, writeFiles } from '../support/project'

const MARKUP = '<img src=x onerror="document.title=1"> **bold**'
const describe = (description: string) => ({
  'tools/lookup.yaml': { name: 'lookup', description, code: './lookup.ts' },
})

test('outside changes, clashes, mistakes, a lost folder and a crash lose nothing', async ({ launch }) => {
  const dir = tempProject({
    ...describe('First.'),
    'tools/lookup.ts': `export default () => ${JSON.stringify(MARKUP)}`,
    'cases/all.yaml': [{ id: MARKUP, call: { tool: 'lookup' }, expect: { result: 'plain' } }],
  })
  const { app, page } = await launch({ dir, isTrusted: false })
  const panel = page.getByRole('complementary')

  await test.step('code waits for trust, and markup stays text', async () => {
    await page.getByRole('button', { name: 'Run all' }).click()
    await expect(panel).toContainText('Trust this folder to run')
    await expectAccessible(page, 'untrusted')
    await page.getByRole('button', { name: 'Trust this folder' }).click()
    await page.getByRole('button', { name: 'Run all' }).click()
    await expect(panel.locator('.finding')).toContainText('<img src=x')
    await expect(page.locator('img[src="x"]')).toHaveCount(0)
  })

  await test.step('a file changed outside reloads', async () => {
    writeFiles(dir, describe('From git.'))
    await expect(editor(page, 'Description')).toContainText('From git.')
  })

  await test.step('a clash with an unsaved edit asks', async () => {
    for (const [choice, kept] of [
      ['Use the file’s version', 'Theirs'],
      ['Keep my edit', 'Mine'],
    ]) {
      // Settings from a newer version hold the save back, so that the edit is surely unsaved when the file changes.
      writeFiles(dir, { 'callsheet.yaml': 'version: 99\n' })
      await fillEditor(page, 'Description', `Mine, ${choice}.`)
      await expect(page.getByRole('alert').filter({ hasText: 'not saved' })).toContainText('format version 99')
      writeFiles(dir, { ...describe(`Theirs, ${choice}.`), 'callsheet.yaml': 'version: 1\n' })
      await page.getByRole('button', { name: 'Try again' }).click()
      await page.getByRole('button', { name: choice }).click()
      await saved(page)
      await expect(editor(page, 'Description')).toContainText(`${kept}, ${choice}.`)
      expect(read(dir, 'tools/lookup.yaml')).toContain(`${kept}, ${choice}.`)
    }
  })

  await test.step('a mistake in a file is named, and can be mended in the window', async () => {
    writeFiles(dir, { 'tools/lookup.yaml': 'name: lookup\ndescripton: Typo.\n' })
    await expect(page.getByRole('main')).toContainText('Line 2: Unknown key descripton. Did you mean description?')
    await expect(page.getByRole('region', { name: 'Warnings' })).toContainText('1 mistake in tools/lookup.yaml')
    await page.getByRole('button', { name: 'Open the file' }).click()
    await expect(editor(page, 'tools/lookup.yaml')).toContainText('Typo.')
    await expectAccessible(page, 'file')
    await fillEditor(page, 'tools/lookup.yaml', 'name: lookup\ndescription: Mended.\n')
    await page.keyboard.press('ControlOrMeta+S')
    await openInSidebar(page, 'lookup')
    await expect(editor(page, 'Description')).toContainText('Mended.')
  })

  await test.step('an edit that could not be saved comes back after a crash', async () => {
    renameSync(dir, `${dir}-away`)
    await expect(page.getByRole('alert').filter({ hasText: 'moved or deleted' })).toBeVisible()
    await fillEditor(page, 'Description', 'Typed just before the crash.')
    await expect(page.getByRole('alert').filter({ hasText: 'not saved' })).toBeVisible()
    await expectAccessible(page, 'not-saved')
    renameSync(`${dir}-away`, dir)
    expect(read(dir, 'tools/lookup.yaml')).toContain('Mended.')
    await app.evaluate(
      ({ BrowserWindow }) =>
        void process.kill(BrowserWindow.getAllWindows()[0].webContents.getOSProcessId(), 'SIGKILL'),
    )
    await expect
      .poll(() => read(dir, 'tools/lookup.yaml'), { timeout: 60_000 })
      .toContain('Typed just before the crash.')
  })
})
