import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { cli } from '../../support/cli'
import { GENERAL_FIX, orderCases, parcelCases, PLANTED, startShop } from '../../support/coach'
import { startDrafting } from '../../support/drafting'
import { startTrips } from '../../support/trips'
import { read } from '../../support/project'

test('ablate prints the promised JSON, and --trim saves a variant and compares it as a whole', async () => {
  const { dir } = await startShop({ description: GENERAL_FIX, cases: [...parcelCases(12), ...orderCases(3)] })
  const { code, json } = await cli(['ablate', dir, '--tool', 'find_order', '--trim', '--margin', '20', '--json'])
  expect(code).toBe(0)
  expect(json()).toMatchObject({ version: 1, trim: { variant: 'find_order-trimmed', comparison: { delta: 0 } } })
  expect(json().sentences[1]).toMatchObject({
    path: '/description',
    range: [19, 42],
    text: PLANTED,
    tokens: 6,
    delta: -0.8,
    interval: [expect.any(Number), expect.any(Number)],
    p: expect.any(Number),
    verdict: 'helps',
  })
  expect(parse(read(dir, 'variants/find_order-trimmed.yaml')).tools.find_order.description).toBe(PLANTED)
})

test('the whole comparison catches two sentences that covered for each other', async () => {
  const { dir } = await startShop({ description: `${PLANTED} ${PLANTED}`, cases: parcelCases(15) })
  const { code, stdout } = await cli(['ablate', dir, '--tool', 'find_order', '--trim', '--margin', '20'])
  expect(stdout).toContain('cannot see two that cover for each other')
  expect(stdout).toContain('`find_order-trimmed` is worse')
  expect(code).toBe(1)
})

test('improve states its budget first, and ends with a word diff and a verdict', async () => {
  const { dir, server } = await startShop()
  const planned = await cli(['improve', dir, '--tool', 'find_order', '--dry-run', '--json'])
  expect(planned.json()).toMatchObject({ budget: 274, seconds: null })
  expect(server.requests).toEqual([])

  const { code, stdout, stderr } = await cli(['improve', dir, '--tool', 'find_order'])
  expect(stderr.split('\n')[0]).toContain('Budget: 274 requests. It takes about')
  expect(stderr).toContain('Judged on the first turn only')
  expect(stdout).toContain('The new wording is better on 12 held-out cases')
  expect(stdout).toContain(`Looks up an order.{+ ${PLANTED}+}`)
  expect(code).toBe(0)
})

test.each([['improve'], ['run']])(
  'improve with no tool shows what it quotes, and `%s --resume` finishes it',
  async (command) => {
    let left = 30
    const { dir } = await startTrips({ refuses: () => left-- === 0 })
    const cut = await cli(['improve', dir, '--proposer', 'none', '--concurrency', '1'])
    expect([cut.code, cut.stderr]).toEqual([3, expect.stringContaining('callsheet improve --resume 1')])
    const { code, stdout } = await cli([command, dir, '--resume'])
    expect(stdout).toMatch(
      /^The new wording is better[^]*quotes your cases[^]*"Town\d+, XY" from `hotel-[^]*variants\/improved.yaml/,
    )
    expect(code).toBe(0)
  },
)

test('draft states its budget, resumes, and adds nothing until accept', async () => {
  const { dir } = await startDrafting()
  const capped = await cli(['draft', dir, '--count', '5', '--max-requests', '10', '--json'])
  expect(capped.stderr).toMatch(/^`local` is to draft 10 cases for 2 tools. It takes about[^]*draft --resume 1/)
  expect([capped.code, capped.json().left]).toEqual([3, 10])
  const { stdout, stderr } = await cli(['draft', dir, '--resume'])
  expect(stdout).toContain('`local` drafted 10 cases for 2 tools')
  expect(stderr).toContain('callsheet accept --run 1')
  expect((await cli(['report', dir, '--run', '1'])).stdout).toBe(stdout)

  await cli(['draft', dir, '--tool', 'find_order', '--kind', 'near-miss', '--count', '1'])
  expect((await cli(['accept', dir, '--run', '2', '--draft', 'find_order-near-miss'])).code).toBe(0)
  expect(parse(read(dir, 'cases/drafted.yaml'))).toMatchObject([
    { id: 'find_order-near-miss', writtenBy: 'test-model' },
  ])
})

test.each(['improve', 'draft'])('%s on the mock says that it needs a real model', async (command) => {
  const { dir } = await startShop()
  const result = await cli([command, dir, '--tool', 'find_order', '--model', 'mock', '--json'])
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining('needs a real model') })
  expect(result.json()).toEqual({ version: 1, error: expect.stringContaining('needs a real model') })
})
