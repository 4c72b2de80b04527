import { expect, expectAccessible, openInSidebar, test } from '../support/app'
import { tempProject } from '../support/project'
import { startModel } from '../support/server'

test('each server gets its own key, and nothing acts on a URL that the field no longer shows', async ({ launch }) => {
  const servers = [await startModel('Hi'), await startModel('Hi')]
  const { page } = await launch({ dir: tempProject({ 'callsheet.yaml': { version: 1 } }) })
  const field = (name: string) => page.getByLabel(name, { exact: true })
  const button = (name: string) => page.getByRole('button', { name, exact: true })

  for (const [index, server] of servers.entries()) {
    await openInSidebar(page, 'Models and keys')
    await button('Any compatible URL').click()
    await field('Base URL').fill(server.url)
    await field('Model name').fill('m')
    await field('Key').fill(`key-number-${index}`)
    await button('Test connection').click()
    await expect(field('Result of the test')).toBeVisible()
    await expect(field('Key variable')).toHaveValue(index ? 'CUSTOM_API_KEY_2' : 'CUSTOM_API_KEY')

    await field('Base URL').fill('localhost:1234')
    for (const name of ['Test connection', 'List models', 'Add model']) {
      await button(name).click()
      await expect(field('Base URL')).toBeFocused()
    }
    await expect(field('Result of the test')).toBeHidden()
    if (index) await expectAccessible(page, 'invalid-url')
    await field('Base URL').fill(server.url)
    await field('ID').fill(`lab${index}`)
    await button('Add model').click()
  }
  expect(servers.map(({ requests }) => requests.map(({ headers }) => headers.authorization))).toEqual([
    ['Bearer key-number-0'],
    ['Bearer key-number-1'],
  ])

  await field('Key variable').fill('CUSTOM_API_KEY')
  await field('Base URL').fill('http://127.0.0.1:9/v1')
  await expect(field('Key variable')).toHaveValue('')
})
