import { expect, expectAccessible, openInSidebar, saved, test } from '../support/app'
import { read, tempProject } from '../support/project'
import { startServer } from '../support/server'

const ID = '1234567890123456789'

test('a long ID keeps its digits through the forms, and a service’s error can be passed on', async ({ launch }) => {
  const server = await startServer(({ url }, response) =>
    response.writeHead(429, { 'retry-after': '30' }).end(`Busy with ${url}`),
  )
  const dir = tempProject({
    'tools/find_order.yaml': {
      description: 'Finds an order.',
      parameters: { type: 'object', properties: { id: { type: 'integer' }, code: { type: 'string' } } },
      http: { url: `${server.url}/orders/{{args.id}}` },
    },
    'cases/orders.yaml':
      '- id: late\n  input: Find it\n  expect: { calls: [{ tool: find_order, args: { id: 1, code: 007 } }] }\n',
  })
  const { page } = await launch({ dir })
  const field = (name: string) => page.getByLabel(name, { exact: true })

  await openInSidebar(page, 'late')
  await expect(field('code')).toHaveValue('007')
  await field('id').fill('1.23457E+18')
  await expect(page.getByRole('main')).toContainText('has lost digits')
  await field('id').fill(ID)
  await field('Rule for id').selectOption('range')
  await field('id, most').fill(`${ID}0`)
  await field('Rule for code').selectOption('$regex')
  await field('code, flags').fill('i')
  await saved(page)
  expect(read(dir, 'cases/orders.yaml')).toMatch(new RegExp(`min: ${ID},\\s+\\$max: ${ID}0\\b[^]*regex: "007"`))
  await expectAccessible(page, 'matchers')

  await openInSidebar(page, 'find_order')
  await page.getByRole('tab', { name: 'Body' }).click()
  await page.getByRole('button', { name: /^Failures/ }).click()
  await page.getByLabel('Add the service’s own error text').check()
  await expectAccessible(page, 'http-failures')
  await field('id').fill(ID)
  await page.getByRole('button', { name: 'Call', exact: true }).click()
  await expect(page.getByRole('main')).toContainText(`Busy with /orders/${ID}`)
})
