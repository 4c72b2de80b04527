import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'yaml'
import { editor, expect, expectAccessible, fillEditor, openInSidebar, runCommand, saved, test } from '../support/app'
import { read, tempProject } from '../support/project'

test('build a tool and its case from nothing, with no YAML', async ({ launch }) => {
  const { page, home } = await launch()
  const dir = join(home, 'projects/Orders')
  const file = (path: string) => parse(read(dir, path))
  const main = page.getByRole('main')
  await page.getByRole('button', { name: 'New project' }).click()
  await page.getByLabel('Name').fill('Orders')
  await page.keyboard.press('Enter')
  await main.getByRole('button', { name: 'New tool' }).waitFor()
  await expectAccessible(page, 'new-project')
  await main.getByRole('button', { name: 'New tool' }).click()
  await page.getByRole('dialog').getByLabel('Name').fill('find_order')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('textbox', { name: 'Description', exact: true })).toBeFocused()
  await page.keyboard.insertText('查询订单。Finds an order by its number.')

  await test.step('the form and the JSON stay in step', async () => {
    await page.getByRole('button', { name: 'Add parameter' }).click()
    await expect(page.getByLabel('Name of parameter')).toBeFocused()
    await page.keyboard.type('number')
    // Any shortcut, and so Mod+Enter too, acts on the name as it is shown.
    await page.keyboard.press('ControlOrMeta+S')
    await page.getByLabel('Type of number').selectOption('integer')
    await page.getByRole('button', { name: 'Default and limits of number' }).click()
    await page.getByLabel('Minimum').fill('1')
    await page.getByRole('radio', { name: 'JSON Schema' }).click()
    await expect(editor(page, 'JSON Schema')).toContainText('"minimum": 1')

    await fillEditor(page, 'JSON Schema', '{"type": "object", "requi')
    await page.keyboard.press('Control+Space')
    await expect(page.locator('.suggest-widget')).toContainText('required')
    await page.keyboard.press('Escape')
    await page.getByRole('radio', { name: 'Form' }).click()
    await expect(main).toContainText('unfinished edit')
    await page.getByRole('radio', { name: 'JSON Schema' }).click()
    await expect(editor(page, 'JSON Schema')).toContainText('"requi')
    await saved(page)
    expect(file('tools/find_order.yaml').parameters.properties).toEqual({ number: { type: 'integer', minimum: 1 } })

    const tags = { type: 'array', items: { type: 'object', properties: { label: { $ref: '#/$defs/label' } } } }
    const schema = {
      type: 'object',
      properties: { number: { type: 'integer', 'x-unit': 'id' }, tags },
      required: ['number'],
      $defs: { label: { oneOf: [{ const: 'a' }, { const: 'b' }] } },
    }
    await fillEditor(page, 'JSON Schema', JSON.stringify(schema))
    await page.getByRole('radio', { name: 'Form' }).click()
    const description = page.getByLabel('Description of number')
    // Text that changes elsewhere in the page also ends a step of undo, hence the retry.
    await expect(async () => {
      await description.fill('The order number')
      await page.keyboard.type('xyz')
      await page.keyboard.press('ControlOrMeta+Z')
      expect(await description.inputValue()).not.toContain('xy')
    }).toPass({ timeout: 20_000 })
    await description.fill('The order number')
    await page.getByRole('button', { name: 'Default and limits of number' }).click()
    await expectAccessible(page, 'parameter-form')
    schema.properties.number.description = 'The order number'
    await saved(page)
    expect(file('tools/find_order.yaml').parameters).toEqual(schema)
    await page.getByRole('button', { name: 'What the model sees' }).click()
    await expect(editor(page, 'What the model sees')).toContainText('"name": "find_order"')
  })

  await test.step('code is typed from the schema, and can be tried', async () => {
    await page.getByRole('tab', { name: 'Body' }).click()
    await page.getByRole('radio', { name: 'Code', exact: true }).click()
    await fillEditor(page, 'Code', 'export default (args: Args) => args.numbr')
    await expect(editor(page, 'Code').locator('.squiggly-error')).toHaveCount(1, { timeout: 60_000 })
    await fillEditor(
      page,
      'Code',
      'export default async (args: Args) => {\n  console.log("looking")\n  return { status: "shipped", order: args.number }\n}\n',
    )
    await expect(editor(page, 'Code').locator('.squiggly-error')).toHaveCount(0)
    await page.getByRole('form', { name: 'Try it' }).getByLabel('number').fill('42')
    await page.keyboard.press('Enter')
    await expect(page.getByRole('form', { name: 'Try it' })).toContainText(/"order": 42.*looking/s)
    await expectAccessible(page, 'code')
    await page.getByLabel('File', { exact: true }).fill('./find.py#run')
    await page.keyboard.press('Enter')
    await page.getByRole('button', { name: 'Create it' }).click()
    await page.getByLabel('State', { exact: true }).selectOption('shared')
    await page.getByRole('form', { name: 'Try it' }).getByLabel('number').press('Enter')
    await expect(page.getByRole('form', { name: 'Try it' })).toContainText(/"received".*42/s)
    await expectAccessible(page, 'python')
    await page.getByLabel('State', { exact: true }).selectOption('fresh')
    await page.getByLabel('File', { exact: true }).fill('./find_order.ts')
    await page.keyboard.press('Enter')
  })

  await test.step('a case is built from the schema, and can accept what happened', async () => {
    const panel = page.getByRole('complementary')
    await page.getByRole('navigation').getByRole('button', { name: 'New case' }).click()
    await page.getByRole('dialog').getByLabel('The user says').fill('Find order number 42')
    await page.keyboard.press('Enter')
    await expect(page.getByRole('heading', { level: 1 })).toHaveText('find-order-number-42')
    await expect(main.getByRole('textbox', { name: 'number', exact: true })).toBeFocused()
    await expect(page.getByLabel('Rule for number')).toHaveValue('$any')
    await expectAccessible(page, 'new-case')
    await page.keyboard.type('４1')
    await page.getByRole('radio', { name: 'No call' }).click()
    await page.getByRole('radio', { name: 'These calls' }).click()
    await expect(page.getByLabel('Rule for number')).toHaveValue('value')
    await expect(main.getByRole('textbox', { name: 'number', exact: true })).toHaveValue('41')
    await expect(page.getByLabel('Rule for number')).not.toContainText('is roughly')
    await page.getByLabel('Rule for number').selectOption('is in the range')
    await page.getByLabel('number, least').fill('100')
    await page.getByLabel('Rule for Final answer').selectOption('contains')
    await page.getByRole('textbox', { name: 'Final answer' }).fill('shipped')
    await page.keyboard.press('ControlOrMeta+Enter')
    await expect(panel.locator('.finding')).toContainText('number is 42, and should be at least 100')
    await expectAccessible(page, 'wrong-arguments')
    await panel.getByRole('button', { name: 'Accept actual' }).click()
    await expect(panel).toContainText('1 of 1 passed')
    expect(file('cases/main.yaml')[0].expect).toEqual({
      calls: [{ tool: 'find_order', args: { number: 42 } }],
      answer: { $contains: 'shipped' },
    })

    await panel.getByRole('radio', { name: 'Transcript' }).click()
    await panel.getByRole('button', { name: 'Save as fixture' }).click()
    await page.getByRole('dialog').getByRole('button', { name: 'Save' }).click()
    await saved(page)
    expect(file('cases/main.yaml')[0].fixtures.find_order).toEqual([
      { when: { number: 42 }, result: { status: 'shipped', order: 42 } },
    ])
  })

  await test.step('references follow a rename, and a deletion can be undone', async () => {
    await openInSidebar(page, 'find_order')
    await page.keyboard.press('F2')
    await page.getByRole('dialog').getByLabel('Name').fill('get_order')
    await page.keyboard.press('Enter')
    await expect(page.getByRole('heading', { level: 1 })).toHaveText('get_order')
    await expect(page.locator('body')).not.toBeFocused()
    await saved(page)
    expect(file('cases/main.yaml')[0].expect.calls[0].tool).toBe('get_order')

    await page.getByRole('navigation').getByTitle('get_order').click({ button: 'right' })
    await page.getByRole('menuitem', { name: 'Delete' }).click()
    await page.getByRole('button', { name: 'Delete the tool and 1 case' }).click()
    await expect.poll(() => existsSync(join(dir, 'tools/get_order.ts'))).toBe(false)
    await runCommand(page, 'Undo')
    await expect(page.getByRole('heading', { level: 1 })).toHaveText('get_order')
    expect(await page.getByRole('status', { name: 'Messages' }).textContent()).not.toContain('Deleted')
    await saved(page)
    expect(read(dir, 'tools/get_order.ts')).toContain('shipped')
    expect(file('cases/main.yaml')).toHaveLength(1)
  })
})

test('undo in a description never brings in the text of another tool', async ({ launch }) => {
  const dir = tempProject({ 'tools/first.yaml': { description: 'One.' }, 'tools/second.yaml': { description: 'Two.' } })
  const { page } = await launch({ dir })
  for (const tool of ['first', 'second']) {
    await openInSidebar(page, tool)
    await page.getByRole('textbox', { name: 'Description', exact: true }).focus()
    await page.keyboard.type('more')
  }
  await expect(editor(page, 'Description')).toContainText('Two.more')
  for (let step = 0; step < 8; step++) await page.keyboard.press('ControlOrMeta+Z')
  await expect(editor(page, 'Description')).not.toContainText('more')
  await saved(page)
  expect(parse(read(dir, 'tools/first.yaml')).description).toBe('One.more')
  expect(parse(read(dir, 'tools/second.yaml')).description).toBe('Two.')
})
