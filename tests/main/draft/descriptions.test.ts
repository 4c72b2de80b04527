import { expect, test } from 'vitest'
import { copies } from '#shared/draft/doubts'
import { argumentsOf, Outliner } from '#shared/draft/outline'
import { toldOf } from '#shared/draft/told'

test.each([
  [
    'Book.\n\n  Args:\n    seat (str): A row and a letter.\n      Never a number.\n    meal: Any.',
    'A row and a letter. Never a number.',
  ],
  ['Book.\n:param str seat: A row.\n:param meal: Any.', 'A row.'],
  ['Book.\n\nParameters\n----------\nseat : str\n    A row.\nmeal : str\n    Any.', 'str A row.'],
  ['Book.\n- `meal`: Any.\n- **seat** - A row.', 'A row.'],
  ['订座。\n参数：\n  seat（必填）：排号加字母\n  meal：任意', '排号加字母'],
  ['Book.\nExample: book(meal="fish", seat="12A")', 'For example, "12A".'],
  ['Book. Send {"seat": "12A"}.', 'For example, "12A".'],
  ['Book a seat. The seat must be a row and a letter. Meals cost extra.', 'The seat must be a row and a letter.'],
  ['Book. With a seat, the meal is one of fish or beef.', ''],
  ['Book.\nseat_class: First or second.\nExample: book(window_seat="yes")', ''],
])('what %j says of `seat`', (description, told) => {
  expect(toldOf(description, 'seat', ['meal'])).toBe(told)
})

test('a parameter with no description of its own gets its values from the tool’s', () => {
  const description = `Rent a room.
    Args:
        size: One of small, large.
        view: One of sea, park.
    Example: rent(stay_dates=["2025-07-21"])`
  const properties = {
    size: { type: 'string' },
    view: { type: 'string', description: 'One of yard, street.' },
    stay_dates: { type: 'array', items: { type: 'string' } },
  }
  const parameters = { type: 'object', properties, required: Object.keys(properties) }
  expect(argumentsOf(new Outliner({ description, parameters }, 1, 0, '2031-01-01').next())).toEqual({
    size: expect.stringMatching(/^(small|large)$/),
    view: expect.stringMatching(/^(yard|street)$/),
    stay_dates: ['2031-01-27', '2031-01-31'],
  })
})

test('the words of a tool’s own names are no copy of its description', () => {
  const definition = {
    name: 'cancel_order',
    description: 'Stops an unpaid purchase before dispatch. Example: cancel_order(customer_number=7)',
    parameters: { type: 'object', properties: { customer_number: { type: 'integer' } } },
  }
  expect(copies('Cancel my order, customer number 7', definition)).toBe(false)
  expect(copies('Stop my unpaid purchase before dispatch', definition)).toBe(true)
})
