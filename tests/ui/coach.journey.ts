import type { Page } from '@playwright/test'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'yaml'
import { editor, expect, expectAccessible, fillEditor, openInSidebar, saved, test } from '../support/app'
import { orderCases, parcelCases, PLANTED, proposing, refundCases, startShop } from '../support/coach'
import { read } from '../support/project'
import { startTrips } from '../support/trips'

const IMPROVED = `Looks up an order by its number, and returns its status. ${PLANTED} 不要猜测订单号。`

const button = (page: Page, name: string | RegExp) => page.getByRole('button', { name, exact: true })

test('lint, quick fix, improve, adopt, ablate and trim', async ({ launch }) => {
  const cases = [...parcelCases(14), ...orderCases(14), ...refundCases(2)]
  const { dir } = await startShop({ cases, write: () => proposing(IMPROVED) })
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
  await expect(dialog).toContainText(/Held-out cases15Requests, at most330/)
  await expectAccessible(page, 'improve-setup')
  await button(page, 'Start').click()

  await expect(main).toContainText('The new wording is better on 15 held-out cases')
  await expect(main.locator('ins').last()).toContainText('parcels')
  await expectAccessible(page, 'improve-result')
  expect(tool().description).not.toContain(PLANTED)
  await button(page, /^Adopt/).click()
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
  await expect(button(page, /^Adopt/)).toBeHidden()
  await expectAccessible(page, 'improve-nothing')
  expect(existsSync(join(dir, 'variants'))).toBe(false)
})

test('improve the whole project by rule, resume it, and review what it quotes', async ({ launch }) => {
  let left = Infinity
  const { dir } = await startTrips({ refuses: () => left-- === 0 })
  const { page } = await launch({ dir })
  const [main, dialog] = [page.getByRole('main'), page.getByRole('dialog')]
  await button(page, 'Run all').click()
  await button(page, 'Improve all tools').click()
  await dialog.getByLabel('Proposer').selectOption('none')
  await expect(dialog).toContainText(/at the speed of the last run\. Judged on the first turn only/)
  left = 25
  await button(page, 'Start').click()
  await button(page, 'Resume').click()
  await expect(main).toContainText('The new wording is better on 20 held-out cases')
  await expect(page.getByRole('list', { name: 'Taken from your cases' })).toContainText(/Town\d+, XY/)
  await expectAccessible(page, 'improve-all-result')
})
