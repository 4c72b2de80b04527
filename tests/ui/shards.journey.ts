import { exec } from 'node:child_process'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect, expectAccessible, openInSidebar, test } from '../support/app'
import { cli, ROOT } from '../support/cli'
import { numberedCases, weatherCase, weatherProject } from '../support/history'

const TAG = `it's "$HOME" 天气`

test('copy the runners’ commands, run them in a shell, and merge their files', async ({ launch }) => {
  const tagged = ['good-0', 'good-1', 'bad-0'].map((id) => weatherCase(id, { tags: [TAG] }))
  const { dir } = await weatherProject([...tagged, weatherCase('untagged')])
  const { app, page, home } = await launch({ dir })
  await page.getByRole('button', { name: 'Run options' }).click()
  await page.getByLabel('Repeats of each case').fill('2')
  await page.getByLabel('Only cases tagged').selectOption(TAG)
  await expectAccessible(page, 'run-options')
  await page.getByRole('button', { name: 'Split over CI runners…' }).click()

  const dialog = page.getByRole('dialog', { name: 'Split a run over CI runners' })
  await dialog.getByLabel('Runners').fill('2')
  await dialog.getByRole('button', { name: 'Copy' }).click()
  await expect(page.getByText('Copied.')).toBeVisible()
  const commands = await app.evaluate(({ clipboard }) => clipboard.readText())
  const callsheet = `callsheet() { '${process.execPath}' '${join(ROOT, 'bin/callsheet.js')}' "$@" || [ $? = 1 ]; }`
  await promisify(exec)(`set -e; ${callsheet}\n${commands}`, { cwd: dir, env: { CALLSHEET_HOME: home } })

  const choose = (...indexes: number[]) =>
    dialog.locator('input[type=file]').setInputFiles(indexes.map((index) => join(dir, `shard-${index}.json`)))
  await choose(1)
  await expect(dialog.getByRole('alert')).toHaveText('Shard 2 of 2 is missing.')
  await expectAccessible(page, 'shards')
  await choose(2, 1)
  await expect(page.getByRole('dialog')).toHaveCount(0)
  await expect(page.getByRole('main')).toContainText('4 of 6 trials passed')
  await expect(page.getByRole('main')).toContainText('merged from 2 shards')
  await expect(page.getByRole('navigation').getByTitle('Run 2')).toContainText('shard 2 of 2')
  await expectAccessible(page, 'merged-run')

  await openInSidebar(page, 'bad-0')
  await page.getByRole('radio', { name: 'Raw' }).click()
  await expect(page.getByText('Shards carry no raw exchanges')).toBeVisible()
})

test('a run that its cap stopped resumes under a higher one', async ({ launch }) => {
  const { dir } = await weatherProject(numberedCases(3))
  await cli(['run', dir, '--max-requests', '1'])
  const { page } = await launch({ dir, isTrusted: false })
  const resume = async (cap: string) => {
    await page.getByRole('main').getByRole('button', { name: 'Resume' }).click()
    await expect(page.getByLabel('Most requests from here on')).toHaveValue('1')
    await page.getByLabel('Most requests from here on').fill(cap)
    await expectAccessible(page, 'resume')
    await page.keyboard.press('Enter')
  }
  await openInSidebar(page, 'Run 1')
  await resume('6')
  const refusal = page.getByText(/^Trust this folder to/)
  await expect(refusal).toBeVisible()
  await page.getByRole('button', { name: 'Trust this folder' }).click()
  await expect(refusal).toBeHidden()
  await resume('6')
  await expect(page.getByRole('main')).toContainText('3 of 3 trials passed')
})
