import { expect, test } from 'vitest'
import { runImprovement } from '#main/coach/improve'
import { planFor } from '#main/coach/plan'
import { improveHeadline } from '#shared/coach/improvement'
import { allCases } from '#shared/format/project'
import {
  GENERAL_FIX,
  orderCases,
  parcelCases,
  PLANTED,
  proposing,
  refundCases,
  shopReply,
  startShop,
} from '../../support/coach'
import { openWorkspace, runProject } from '../../support/engine'
import { read } from '../../support/project'
import { chatReply } from '../../support/server'

async function improve(shop = {}, request = {}, control = {}) {
  const started = await startShop(shop)
  const workspace = openWorkspace(started.dir)
  const toolFile = read(started.dir, 'tools/find_order.yaml')
  const signal = new AbortController().signal
  const result = await runImprovement(workspace, { tool: 'find_order', ...request }, { signal, ...control })
  expect(read(started.dir, 'tools/find_order.yaml')).toBe(toolFile)
  expect(started.server.requests.length).toBeLessThanOrEqual(result.report.budget)
  return { ...started, ...result, workspace }
}

const requestsIn = (prompt: string) => [...new Set(prompt.match(/Where is parcel \d+\?/g))]

test('saves a wording that is better on the held-out cases as a variant', async () => {
  const stages = new Set()
  const { report, record, workspace, server } = await improve(
    { write: () => proposing('Finds an order.', GENERAL_FIX) },
    {},
    { onProgress: ({ stage }) => stages.add(stage) },
  )
  expect(report).toMatchObject({ outcome: 'better', best: 'candidate-2', variant: 'find_order-improved' })
  expect(report.comparison).toMatchObject({ cases: 12, baseRate: 0, rate: 1, verdict: 'better' })
  expect(workspace.project.variants).toEqual({
    'find_order-improved': { tools: { find_order: { description: GENERAL_FIX } } },
  })
  const onHeldOut = [...workspace.history.trials(record.id)].filter((trial) => report.heldOut.includes(trial.case))
  expect(new Set(onHeldOut.map((trial) => trial.variant))).toEqual(new Set(['base', 'candidate-2']))
  expect(report.requests).toBe(server.requests.length)
  expect(record).toMatchObject({ kind: 'improve', status: 'finished', planned: record.summary.trials })
  expect(stages).toContain('Round 1 of 3: trying candidate-2')
})

test('no held-out text reaches the proposer in any round, not even through a paraphrase or a twin', async () => {
  const cases = parcelCases(8).flatMap((source) => [
    { ...source, group: source.id },
    { ...source, id: `${source.id}-again`, group: source.id, input: `${source.input} Hurry!` },
    { ...source, id: `${source.id}-twin`, input: source.input.toUpperCase().replace('PARCEL', 'parcel') },
  ])
  const { report, prompts, workspace } = await improve({
    cases: [...cases, ...orderCases(4), ...refundCases(4)],
    write: (prompt, turn) => proposing(`Looks up an order. ${requestsIn(prompt)[0]} ${turn}`),
  })
  expect(prompts).toHaveLength(3)
  const sent = prompts.join('\n')
  const numbersOf = (ids: string[]) =>
    allCases(workspace.project).flatMap(({ id, input }) => (ids.includes(id) ? /\d+/.exec(input!)![0] : []))
  expect(report.heldOut.length).toBeGreaterThan(12)
  // Every request, ID and expectation of a case holds its number.
  expect(numbersOf(report.heldOut).filter((number) => sent.includes(number))).toEqual([])
  expect(numbersOf(report.working).filter((number) => sent.includes(number)).length).toBeGreaterThan(12)
  expect(sent).toContain('no-call')
})

test('a candidate that only memorises the working set is not called better', async () => {
  const { report, workspace } = await improve({ write: (prompt) => proposing(requestsIn(prompt).join(' ')) })
  expect(report.candidates).toMatchObject([{ rate: 1, delta: 1 }])
  expect(report).toMatchObject({ outcome: 'nothing-better', variant: null, comparison: { delta: 0 } })
  expect(improveHeadline(report)).toMatch(
    /^Nothing better found: .* 100 points on the working cases, but gains nothing/,
  )
  expect(workspace.project.variants).toEqual({})
})

test('taking the calls of another tool counts against a candidate', async () => {
  const { report } = await improve({
    cases: [...parcelCases(16), ...refundCases(12)],
    write: () => proposing(`${GENERAL_FIX} Handles refunds too.`),
  })
  expect(report.outcome).toBe('unclear')
  expect(report.comparison!.improved).toHaveLength(8)
  expect(report.comparison!.strays).toMatchObject([{ tool: 'find_order', from: 'refund_order', base: 0, variant: 6 }])
})

test('changes wording only, whatever the proposer sends', async () => {
  const candidate = {
    name: 'other',
    required: [],
    parameters: { number: PLANTED, invented: 'A parameter', type: { type: 'string' } },
  }
  const { workspace } = await improve({
    write: () => `<think>{ hm }</think>Sure!\n\`\`\`json\n${JSON.stringify({ candidates: [candidate] })}\n\`\`\``,
  })
  expect(workspace.project.variants['find_order-improved']).toEqual({
    tools: { find_order: { parameters: { properties: { number: { description: PLANTED } } } } },
  })
})

test('leaves the held-out cases unrun where no candidate is ahead, and tries no wording twice', async () => {
  const { report, record } = await improve({ write: () => proposing('Finds an order.', 'Looks up an order.') })
  expect(report).toMatchObject({ outcome: 'nothing-better', best: null, comparison: null })
  expect(report.candidates).toHaveLength(1)
  expect(record.summary.trials).toBe(24)
})

test('asks nothing of the proposer where nothing fails', async () => {
  const { report, prompts } = await improve({ cases: orderCases(6) })
  expect(report.outcome).toBe('nothing-to-fix')
  expect(prompts).toEqual([])
})

test('a gain on too few cases is unclear', async () => {
  const { report } = await improve({ cases: parcelCases(6), defaults: { firstTurn: false } })
  expect(report).toMatchObject({ outcome: 'unclear', variant: 'find_order-improved' })
  expect(improveHeadline(report)).toContain('3 cases are too few for a verdict')
})

test('ends the search while the budget still covers the held-out cases', async () => {
  const write = (prompt, turn) => proposing(`${requestsIn(prompt)[0]} ${turn}`, `Second ${turn}`)
  const { report, record } = await improve({ write }, { maxRequests: 70 })
  expect(report.candidates).toHaveLength(2)
  expect(report.ending).toContain('budget')
  expect(report.comparison!.cases).toBe(12)
  expect(record.status).toBe('finished')
})

test('gives the working set a failure of the last run', async () => {
  const { dir } = await startShop({ cases: [...orderCases(7), ...parcelCases(1)] })
  const { workspace } = await runProject(dir)
  for (let seed = 1; seed <= 10; seed++)
    expect(planFor(workspace, { tool: 'find_order', seed }).working.map(({ id }) => id)).toContain('parcel-7100')
})

test('gives no verdict where it is stopped among the held-out cases', async () => {
  const abort = new AbortController()
  let answered = 0
  const answer = (body) => (++answered > 46 ? abort.abort() : shopReply(body))
  const { report, record } = await improve({ answer, defaults: { concurrency: 1 } }, {}, { signal: abort.signal })
  expect(report).toMatchObject({ outcome: 'incomplete', best: 'candidate-1', comparison: null, variant: null })
  expect(record.status).toBe('stopped')
})

test('can be stopped while the proposer writes', async () => {
  const abort = new AbortController()
  const { record } = await improve({ write: () => () => abort.abort() }, {}, { signal: abort.signal })
  expect(record).toMatchObject({ status: 'stopped', stopReason: 'The run was stopped.' })
})

test('asks once more for a reply that cannot be read', async () => {
  const { report } = await improve({ write: (_, turn) => (turn === 0 ? 'Gladly!' : proposing(GENERAL_FIX)) })
  expect(report.outcome).toBe('better')
  expect(report.consultations[1]!.prompt).toContain('no valid JSON object')
})

test.each([
  [() => 'Gladly!', 'twice wrote a reply that could not be used'],
  [() => () => chatReply('{"candidates": [', 'length'), 'Raise its `maxTokens`'],
  [() => (response) => response.writeHead(401).end('{}'), '401'],
])('blames a failing proposer, and not the wording: %#', async (write, message) => {
  const { report, record } = await improve({ cases: parcelCases(4), write })
  expect(report.outcome).toBe('incomplete')
  expect(record.stopReason).toContain(message)
})

test.each([
  [{}, { model: 'mock' }, 'Improve needs a real model'],
  [{}, { proposer: 'script' }, 'Improve needs a real model'],
  [{}, { model: 'mock', proposer: 'local' }, 'Improve needs a real model'],
  [{}, { proposer: 'locl' }, 'Did you mean `local`?'],
  [{}, { maxRequests: 30 }, 'takes up to 62'],
  [{ cases: parcelCases(3).map((testCase) => ({ ...testCase, group: 'one' })) }, {}, 'at least two groups'],
])('refuses before any request: %#', async (shop, request, message) => {
  await expect(improve(shop, request)).rejects.toThrow(message)
})
