import { parse } from 'yaml'
import { expect, expectAccessible, openInSidebar, saved, test } from '../support/app'
import { startDrafting } from '../support/drafting'
import { startHub } from '../support/hub'
import { read, writeFiles } from '../support/project'
import { git, tempRepository } from '../support/repository'
import { chatReply } from '../support/server'

test('from tools and no cases to a first finding', async ({ launch }) => {
  let written = 0
  // The second request loses its values, and the seventh never gets its reply.
  const meddle = (stage) =>
    stage === 'request' ? { 2: { message: 'plan a journey somewhere warm' }, 7: () => undefined }[++written] : undefined
  // The model under test sends the order's number as text.
  const answer = ({ messages }) => {
    const number = /number: (\d+)/.exec(messages.at(-1).content)?.[1]
    return chatReply(number ? [['find_order', { number }]] : 'Sorry, no.')
  }
  const { dir, server } = await startDrafting({ meddle, answer, files: { 'callsheet.yaml': { version: 1 } } })
  const { page } = await launch({ dir })
  const [main, dialog] = [page.getByRole('main'), page.getByRole('dialog')]
  const button = (name: string) => page.getByRole('button', { name, exact: true })
  await expect(button('Draft a suite')).toBeVisible()
  await expectAccessible(page, 'draft-offer')
  await button('Draft a suite').click()
  await expect(dialog).toContainText(/Choose a model to write the cases.*Too small to write cases/)
  await expectAccessible(page, 'draft-writer')

  writeFiles(dir, { 'callsheet.yaml': server.settings({}, { model: 'mock' }) })
  await dialog.getByLabel('Drafts for each tool').fill('5')
  await expect(dialog).toContainText(/Drafts10Requests, about\d\d/)
  await expectAccessible(page, 'draft-setup')
  expect(server.requests).toEqual([])
  await button('Start').click()

  await expect(main.getByRole('status')).toContainText('find_order: writing requests')
  await expect.poll(() => written).toBe(7)
  await main.getByRole('button', { name: 'Stop' }).click()
  await expect(main).toContainText('5 drafts are still to be written')
  await button('Resume').click()
  await expect(main).toContainText('drafted 10 cases for 2 tools')

  const rows = main.locator('.draft-row')
  await expect(rows.first()).toContainText(/somewhere warm.*Set aside. It does not say/)
  await expect(rows.first()).toBeFocused()
  await expectAccessible(page, 'drafts')
  for (const key of ['ArrowDown', 'x', 'a', 'e']) await page.keyboard.press(key)
  await main.getByLabel('Request', { exact: true }).fill('我想去旅行')
  await expectAccessible(page, 'draft-edit')
  await page.keyboard.press('Enter')
  await expect(rows.nth(2)).toContainText('Accepted')
  await page.keyboard.press('Shift+A')

  await expect(page.getByRole('region', { name: 'What to fix first' })).toContainText('number of find_order')
  await saved(page)
  const inputs = parse(read(dir, 'cases/drafted.yaml')).map(({ input }) => input)
  expect(inputs).toContain('我想去旅行')
  expect(inputs).not.toContain('plan a journey somewhere warm')

  // The history leads back to the drafts, as they were left.
  await openInSidebar(page, 'Drafts 1')
  await expect(rows.nth(1).getByRole('button', { name: 'Take back' })).toBeVisible()
})

const SOURCE = `import { tool } from '@langchain/core/tools'
import { z } from 'zod'

export const findOrder = tool(() => 'Shipped', {
  name: 'find_order',
  description: 'Looks up the delivery status of one customer purchase.',
  schema: z.object({ number: z.number().int() }),
})
`

const OWN_WORDS = 'Its number is no text.'
const GRANITE = 'ibm-granite/granite-4.0-350m-GGUF/granite-4.0-350m-Q8_0.gguf'

/** A repository with one tool, and a model that sends the order's number as text until `isTaught` by its description. */
async function startLoop(launch, isTaught: (description?: string) => boolean) {
  const answer = ({ messages, tools }) => {
    const number = /number: (\d+)/.exec(messages.at(-1).content)?.[1]
    const { description, parameters } = tools[0].function
    const knows = isTaught(parameters.properties.number.description) || description.includes(OWN_WORDS)
    return chatReply(number ? [['find_order', { number: knows ? Number(number) : number }]] : 'Which one?')
  }
  const { server } = await startDrafting({ answer })
  const repository = tempRepository({ '.gitignore': 'node_modules', 'tools.ts': SOURCE })
  const { page } = await launch()
  const loop = { clicks: 0, page, repository, main: page.getByRole('main'), click, clickPrimary }
  async function click(name: string | RegExp, role: 'button' | 'menuitem' = 'button') {
    await page.getByRole(role, { name, exact: true }).click({ timeout: 60_000 })
    loop.clicks++
  }
  async function clickPrimary(name: string | RegExp) {
    const button = page.getByRole('button', { name, exact: true })
    await expect(button).toHaveAttribute('data-variant', 'primary', { timeout: 60_000 })
    await click(name)
  }

  await click(/^Use the tools in my code/)
  await page.getByLabel('Repository').fill(repository)
  await page.keyboard.press('Enter')
  await clickPrimary('Trust and link 1 file')
  await clickPrimary('Draft a suite')
  await click('Use a provider or a server…')
  await click('Any compatible URL', 'menuitem')
  await page.getByLabel('Base URL').fill(server.url)
  await page.getByLabel('Model name').fill('scripted')
  await clickPrimary('Add model')
  await clickPrimary('Start')
  await expect(page.getByRole('main')).toContainText('drafted 20 cases')
  await clickPrimary(/^Accept all \d+ and run/)
  await expect(page.getByRole('region', { name: 'What to fix first' })).toContainText('number of find_order')
  await expectAccessible(page, 'loop-finding')
  await clickPrimary('Improve all tools')
  await clickPrimary('Start')
  return loop
}

test('the whole loop takes twelve clicks, from a repository and no model to a patch', async ({ launch }) => {
  const loop = await startLoop(launch, Boolean)
  await expect(loop.main).toContainText('The new wording is better', { timeout: 60_000 })
  await loop.clickPrimary('Apply to source…')
  await loop.clickPrimary('Write 1 description')
  await expect(loop.main).toContainText('In your source', { timeout: 60_000 })
  expect(git(loop.repository, 'diff')).toMatch(/^\+.*number: z.number\(\).int\(\).describe\(/m)
  expect(loop.clicks).toBeLessThanOrEqual(12)
})

test('where Improve finds nothing, a wording of one’s own is two clicks from its verdict', async ({ launch }) => {
  const { page, main, repository, clickPrimary } = await startLoop(launch, () => false)
  await expect(main).toContainText('Nothing better found', { timeout: 60_000 })
  await clickPrimary('Try another wording')
  await page.keyboard.press('ControlOrMeta+End')
  await page.keyboard.type(` ${OWN_WORDS}`)
  await expectAccessible(page, 'loop-own-wording')
  await clickPrimary('Compare now')
  await clickPrimary('Apply to source…')
  await clickPrimary('Write 1 description')
  await expect(main).toContainText('In your source', { timeout: 60_000 })
  expect(git(repository, 'diff')).toContain(`purchase. ${OWN_WORDS}`)
})

test('a first model that is too small to write is kept to be tested, and a writer is still asked for', async ({
  launch,
}) => {
  const hub = await startHub({ [GRANITE]: Buffer.from('GGUF and no more') })
  const { dir, server } = await startDrafting({ files: { 'callsheet.yaml': { version: 1 } } })
  const { page } = await launch({ dir, env: { HF_ENDPOINT: hub.url } })
  const dialog = page.getByRole('dialog')
  await page.getByRole('button', { name: 'Draft a suite', exact: true }).click()
  await dialog.getByRole('group', { name: 'Granite 4.0 350M' }).getByRole('button', { name: 'Download' }).click()
  await expect(dialog).toContainText('granite-4.0-350m will be tested. It is too small to write the cases')
  await expect(dialog.getByLabel('Or a file of your own')).toBeFocused()
  await expectAccessible(page, 'draft-second-writer')
  await dialog.getByRole('button', { name: 'Use a provider or a server…' }).click()
  await page.getByRole('menuitem', { name: 'Any compatible URL' }).click()
  await page.getByLabel('Base URL').fill(server.url)
  await page.getByLabel('Model name').fill('scripted')
  await page.getByRole('button', { name: 'Add model' }).click()
  await expect(dialog.getByLabel('Writer')).toHaveValue('custom')
  await page.keyboard.press('Escape')
  await expect(page.getByRole('button', { name: 'Model: granite-4.0-350m' })).toBeVisible()
})
