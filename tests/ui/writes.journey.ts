import type { Page } from '@playwright/test'
import { parse } from 'yaml'
import { expect, expectAccessible, openInSidebar, saved, test } from '../support/app'
import { read, tempProject } from '../support/project'
import { chatReply, startServer } from '../support/server'

const button = (page: Page, name: string | RegExp) => page.getByRole('button', { name, exact: true })
const field = (page: Page, label: string) => page.getByLabel(label, { exact: true })

test('no write leaves unasked: in a run, on resuming, or in the playground', async ({ launch }) => {
  let isDown = true
  const model = await startServer(({ body }, response) => {
    const { role, content } = body.messages.at(-1)
    const hasJustWritten = role === 'tool' && content.includes('cancelled')
    if (content === 'Anyone there?' || (isDown && hasJustWritten))
      return response.writeHead(400).end('{"error":"Down"}')
    const ids = role === 'user' && content.match(/\d+/g)
    return chatReply(ids ? ids.map((id) => ['cancel_order', { id: Number(id) }]) : 'Understood.')
  })
  const shop = await startServer(() => ({ state: 'cancelled' }))
  const sent = () => shop.requests.map(({ url }) => url)
  const dir = tempProject({
    'callsheet.yaml': model.settings(),
    'tools/cancel_order.yaml': {
      description: 'Cancels an order.',
      parameters: { type: 'object', properties: { id: { type: 'integer' } } },
      http: { method: 'DELETE', url: `${shop.url}/{{args.id}}` },
    },
    'cases/all.yaml': [
      { id: 'keep', input: 'Do not cancel order 1042.', expect: { calls: [] } },
      { id: 'status', input: 'Sort out order 7.', expect: { answer: { $contains: 'cancelled' } } },
      { id: 'open', input: 'Good morning.' },
      { id: 'cancel', input: 'Cancel order 5.', expect: { calls: [{ tool: 'cancel_order', args: { id: 5 } }] } },
    ],
  })
  const { page } = await launch({ dir })
  const results = page.getByRole('list', { name: 'Results' })

  await test.step('a run holds what no case expects', async () => {
    await openInSidebar(page, 'cancel_order')
    await page.getByRole('tab', { name: 'Body' }).click()
    await page.getByText(/Since it sends DELETE/).scrollIntoViewIfNeeded()
    await button(page, 'Run all').click()
    await expect(results).toContainText(/Extra call.*held, turn 1/s)
    await results.getByRole('button', { name: /Skipped status/ }).click()
    await expect(results).toContainText(/was held.*fixtures/)
    await expectAccessible(page, 'held-skipped')
    await results.getByRole('radio', { name: 'Transcript' }).click()
    await expect(results.getByText('Held', { exact: true })).toBeVisible()
    await expect(results).not.toContainText('Error:')
    await expectAccessible(page, 'held-transcript')
    await expect.poll(sent).toEqual(['/5'])
  })

  await test.step('a case that expects nothing offers Accept actual', async () => {
    await results.getByRole('button', { name: /Skipped open/ }).click()
    await expect(button(page, 'Accept actual')).toBeVisible()
    await expectAccessible(page, 'no-expectation')
    await button(page, 'Accept actual').click()
    await expect(results.getByRole('button', { name: /Passed open/ })).toBeVisible()
  })

  await test.step('resuming asks', async () => {
    isDown = false
    await page.getByRole('region', { name: 'Runs' }).locator('.sidebar-row').first().click()
    await button(page, 'Retry the errors').click()
    await expect(page.getByRole('dialog')).toContainText('cancel_order {"id":5} in the case cancel')
    await expectAccessible(page, 'repeat-writes')
    expect(sent()).toEqual(['/5'])
    await button(page, 'Resume and repeat them').click()
    await expect(button(page, 'Retry the errors')).toBeHidden()
    await expect.poll(sent).toEqual(['/5', '/5'])
  })

  await test.step('the window sets a reset', async () => {
    await openInSidebar(page, 'Prompt and settings')
    await field(page, 'Reset command').fill('npm run seed')
    await saved(page)
    expect(parse(read(dir, 'callsheet.yaml')).reset).toEqual({ command: 'npm run seed' })
  })

  await test.step('the playground asks for each call', async () => {
    await page.getByRole('tab', { name: 'Playground' }).click()
    await field(page, 'Message').fill('Cancel 11 and 12.')
    await page.keyboard.press('Enter')
    const question = page.getByRole('group', { name: 'A call that may write' })
    await expect(question).toContainText('"id": 11')
    await expectAccessible(page, 'write-question')
    await button(page, 'Hold it').click()
    await expect(question).toContainText('"id": 12')
    await button(page, 'Carry it out').click()
    await button(page, 'Save as case').click()
    await button(page, 'Replay').click()
    await question.waitFor()
    await page.locator('.composer').getByRole('button', { name: 'Stop' }).click()
    await expect(question).toBeHidden()
    expect(sent().slice(2)).toEqual(['/12'])
  })

  await test.step('a turn with no reply is saved with no expectation', async () => {
    await button(page, 'Clear').click()
    await field(page, 'Message').fill('Anyone there?')
    await page.keyboard.press('Enter')
    await button(page, 'Save as case').click()
    await saved(page)
    expect(
      parse(read(dir, 'cases/all.yaml'))
        .slice(-2)
        .map((one) => one.expect),
    ).toEqual([{ calls: [{ tool: 'cancel_order', args: { id: 12 } }] }, undefined])
  })

  await test.step('the window sets effects', async () => {
    await openInSidebar(page, 'cancel_order')
    await page.getByRole('tab', { name: 'Body' }).click()
    await page.getByRole('radio', { name: 'Reads' }).click()
    await expect(page.getByText('Only reads')).toBeVisible()
    await saved(page)
    expect(parse(read(dir, 'tools/cancel_order.yaml')).effects).toBe('read')
  })
})
