import type { Page } from '@playwright/test'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'yaml'
import { editor, expect, expectAccessible, fillEditor, openInSidebar, saved, test } from '../support/app'
import { drafting, orderCases, parcelCases, PLANTED, proposing, refundCases, startShop } from '../support/coach'
import { read, writeFiles } from '../support/project'

const IMPROVED = `Looks up an order by its number, and returns its status. ${PLANTED} 不要猜测订单号。`

const button = (page: Page, name: string | RegExp) => page.getByRole('button', { name, exact: true })

test('lint, quick fix, improve, adopt, ablate and trim', async ({ launch }) => {
  const cases = [...parcelCases(14), ...orderCases(14), ...refundCases(2)]
  const { dir } = await startShop({ cases, write: () => proposing('Finds an order.', IMPROVED) })
  const tool = () => parse(read(dir, 'tools/find_order.yaml'))
  const { page } = await launch({ dir })
  const [main, dialog] = [page.getByRole('main'), page.getByRole('dialog')]
  await fillEditor(page, 'Description', 'Looks up an order by its `numbers`.')
  const findings = page.getByRole('list', { name: 'Findings on the tool' })
  await expect(findings).toContainText('There is no parameter numbers')
  await findings.getByRole('button', { name: 'Write number' }).click()
  await expect(editor(page, 'Description')).toContainText('by its `number`.')
  await expect(findings).not.toContainText('There is no parameter')

  await button(page, 'Run all').click()
  await button(page, 'Improve: 14 cases fail').click()
  await expect(dialog).toContainText(/Held-out cases15Requests, at most177/)
  await expectAccessible(page, 'improve-setup')
  await button(page, 'Start').click()

  await expect(main).toContainText('The new wording is better on 15 held-out cases')
  await expect(main.locator('ins').last()).toContainText('parcels')
  await expectAccessible(page, 'improve-result')
  expect(tool().description).not.toContain(PLANTED)
  await button(page, 'Adopt').click()
  await expect(editor(page, 'Description')).toContainText(PLANTED)
  await saved(page)
  expect(tool().description).toBe(IMPROVED)
  expect(existsSync(join(dir, 'variants/find_order-improved.yaml'))).toBe(false)

  await expect(button(page, 'Improve')).toBeVisible()
  await button(page, 'Ablate').click()
  await expect(dialog).toContainText('It takes 180 requests')
  await button(page, 'Start').click()
  await expect(main).toContainText('1 helps, 4 are unclear')
  const painted = editor(page, 'Sentences of the description')
  // Monaco draws a sentence in pieces.
  await expect
    .poll(async () =>
      (await painted.locator('.sentence.sentence-helps').allTextContents()).join('').replace(/\s/g, ' '),
    )
    .toBe(PLANTED)
  await expect(painted).toContainText('▲ +47 points · 6 tokens')
  await expect(main).toContainText('Nothing to trim')
  await expectAccessible(page, 'ablate-result')

  const chosen = page.getByRole('region', { name: 'The chosen sentence' })
  await chosen.getByRole('button').first().click()
  await expect(dialog).toContainText('No call')
  await page.keyboard.press('Escape')
  await painted.locator('.sentence-unclear').first().click()
  await expect(chosen).toContainText('Looks up an order by its number')

  await page.getByRole('radio', { name: '10' }).click()
  await expectAccessible(page, 'ablate-trim')
  await button(page, 'Trim and compare').click()
  await expect(main).toContainText('find_order-trimmed shows little or no gap')
  expect(parse(read(dir, 'variants/find_order-trimmed.yaml')).tools.find_order.description).toBe(PLANTED)

  // The verdicts stay on the tool for as long as its text does.
  await openInSidebar(page, 'find_order')
  await expect(editor(page, 'Description')).toContainText('▲ +47')
  await expectAccessible(page, 'coach-painted')
  await fillEditor(page, 'Description', 'Other words.')
  await expect(editor(page, 'Description').locator('.sentence')).toHaveCount(0)
})

test('paints a sentence that hurts, and says when nothing better was found', async ({ launch }) => {
  const description = 'Looks up an order. It does refunds too.'
  const { dir } = await startShop({
    description,
    cases: [...refundCases(14), ...orderCases(6)],
    write: () => proposing(`${description} Use it often.`),
  })
  const { page } = await launch({ dir })
  const main = page.getByRole('main')
  await button(page, 'Ablate').click()
  await button(page, 'Start').click()
  await expect(main).toContainText('1 hurts')
  await expect(editor(page, 'Sentences of the description').locator('.sentence-hurts').first()).toContainText('It does')
  await expect(page.getByRole('region', { name: 'Trim' })).toContainText(/1 sentence can go.*It does refunds too/)
  await expectAccessible(page, 'ablate-hurts')

  await openInSidebar(page, 'find_order')
  await button(page, /^Improve/).click()
  await button(page, 'Start').click()
  await expect(main).toContainText('Nothing better found')
  await expect(button(page, 'Adopt')).toBeHidden()
  await expectAccessible(page, 'improve-nothing')
  expect(existsSync(join(dir, 'variants'))).toBe(false)
})

test('draft cases, stop, accept and drop', async ({ launch }) => {
  // The last kind never gets its reply.
  const write = (prompt: string, turn: number) => (turn < 3 ? drafting(prompt) : () => undefined)
  const { dir, server, prompts } = await startShop({
    cases: parcelCases(2),
    write,
    files: { 'callsheet.yaml': { version: 1 } },
  })
  const { page } = await launch({ dir })
  const [main, dialog] = [page.getByRole('main'), page.getByRole('dialog')]
  for (const name of ['Improve', 'More cases']) {
    await button(page, name).click()
    await expect(dialog).toContainText('needs a real model')
    await expect(button(page, 'Start')).toBeDisabled()
    if (name === 'Improve') await button(page, 'Cancel').click()
  }
  await expectAccessible(page, 'draft-mock')
  writeFiles(dir, { 'callsheet.yaml': server.settings() })
  await dialog.getByLabel('Model', { exact: true }).selectOption('local')
  await button(page, 'Start').click()

  await expect(main.getByRole('status')).toContainText('Drafting: missing a value')
  await expect.poll(() => prompts.length).toBe(4)
  await expectAccessible(page, 'coach-progress')
  await main.getByRole('button', { name: 'Stop' }).click()
  await expect(main).toContainText('The run was stopped')

  const row = (text: string) => main.getByRole('listitem').filter({ hasText: text })
  await expect(row('Has my parcel left yet?')).toContainText('It no longer says 7100')
  await row('Has my parcel left yet?').getByRole('button', { name: 'Drop' }).click()
  await row('Track parcel 7100').getByRole('button', { name: 'Accept' }).click()
  await expectAccessible(page, 'drafts')
  await button(page, 'Accept the other 2').click()
  await saved(page)
  expect(parse(read(dir, 'cases/drafted.yaml'))).toMatchObject([
    { input: 'Track parcel 7100 for me', group: 'parcel-7100', writtenBy: 'test-model' },
    { tags: ['near-miss'], writtenBy: 'test-model' },
    { tags: ['between-tools'], writtenBy: 'test-model' },
  ])

  // The history leads back to the drafts, as they were left.
  await openInSidebar(page, 'find_order')
  await openInSidebar(page, 'Drafts 1')
  await expect(row('Track parcel 7100')).toContainText('Accepted')
  await expect(row('Has my parcel left yet?')).toContainText('Take back')
})
