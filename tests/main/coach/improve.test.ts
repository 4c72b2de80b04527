import { expect, test } from 'vitest'
import { resumeImprovement, runImprovement } from '#main/coach/improve'
import { planFor } from '#main/coach/plan'
import { prepareResume } from '#main/runs/resume'
import { improveHeadline, upgradeImproveReport } from '#shared/coach/improvement'
import { allCases } from '#shared/format/project'
import { GENERAL_FIX, orderCases, parcelCases, proposing, refundCases, shopReply, startShop } from '../../support/coach'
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
    { write: (_, turn) => proposing(turn === 0 ? 'Finds an order.' : GENERAL_FIX) },
    {},
    { onProgress: ({ stage }) => stages.add(stage) },
  )
  expect(report).toMatchObject({ outcome: 'better', best: 'wording-3', variant: 'find_order-improved' })
  expect(report.comparison).toMatchObject({ cases: 12, baseRate: 0, rate: 1, verdict: 'better' })
  expect(workspace.project.variants).toEqual({
    'find_order-improved': { tools: { find_order: { description: GENERAL_FIX } } },
  })
  const onHeldOut = [...workspace.history.trials(record.id)].filter((trial) => report.heldOut.includes(trial.case))
  expect(new Set(onHeldOut.map((trial) => trial.variant))).toEqual(new Set(['base', 'wording-3']))
  expect(report.requests).toBe(server.requests.length)
  expect(record).toMatchObject({ kind: 'improve', status: 'finished', planned: record.summary.trials })
  expect([...stages].join('\n')).toMatch(/^Round 2 of 2: trying 1 new description \(.* left\)$/m)
  expect(server.requests.find(({ body }) => !body.tools).body.response_format.type).toBe('json_schema')
})

test('no held-out text reaches the proposer in any round, not even through a paraphrase or a twin', async () => {
  const cases = parcelCases(8).flatMap((source) => [
    { ...source, group: source.id },
    { ...source, id: `${source.id}-again`, group: source.id, input: `${source.input} Hurry!` },
    { ...source, id: `${source.id}-twin`, input: source.input.toUpperCase().replace('PARCEL', 'parcel') },
  ])
  const { report, prompts, workspace } = await improve(
    {
      cases: [...cases, ...orderCases(4), ...refundCases(4)],
      write: (prompt, turn) => proposing(`Looks up an order. ${requestsIn(prompt)[0]} ${turn}`),
    },
    { rounds: 3 },
  )
  expect(prompts).toHaveLength(3)
  const sent = prompts.join('\n')
  const numbersOf = (ids: string[]) =>
    allCases(workspace.project).flatMap(({ id, input }) => (ids.includes(id) ? /\d+/.exec(input!)![0] : []))
  expect(report.heldOut.length).toBeGreaterThan(12)
  // Every request, ID and expectation of a case holds its number.
  expect(numbersOf(report.heldOut).filter((number) => sent.includes(number))).toEqual([])
  expect(numbersOf(report.working).filter((number) => sent.includes(number)).length).toBeGreaterThan(5)
  expect(sent).toContain('does not call it')
})

test('a text that only quotes the working cases is not kept', async () => {
  const { report, workspace } = await improve({ write: (prompt) => proposing(requestsIn(prompt).join(' ')) })
  expect(report.candidates[0].changes[0].examples).toHaveLength(6)
  expect(report).toMatchObject({ outcome: 'nothing-better', variant: null, comparison: null })
  expect(workspace.project.variants).toEqual({})
})

test('a wording that helps only the working cases is not called better', async () => {
  let known: string[] = []
  const answer = (body) =>
    shopReply(
      known.includes(body.messages.at(-1).content) ? body : { ...body, tools: [{ function: { name: 'find_order' } }] },
    )
  const { dir } = await startShop({ answer })
  const workspace = openWorkspace(dir)
  known = planFor(workspace, {}).working.map(({ input }) => input)
  const { report } = await runImprovement(workspace, {}, { signal: new AbortController().signal })
  expect(report).toMatchObject({ outcome: 'nothing-better', variant: null, comparison: { delta: 0 } })
  expect(improveHeadline(report)).toMatch(
    /^Nothing better found: .* 100 points on the working cases, but gains nothing/,
  )
})

test('a text that takes as many calls from another tool as it wins is not kept', async () => {
  const { report } = await improve({
    cases: [...parcelCases(16), ...refundCases(12)],
    write: () => proposing(`${GENERAL_FIX} Handles refunds too.`),
  })
  expect(report.candidates[0]).toMatchObject({ fate: 'no-gain', improved: { length: 8 }, regressed: { length: 6 } })
  expect(report.outcome).toBe('nothing-better')
})

test.each([
  [{ description: { type: 'string' } }, 'of the wrong type', '"type":"string"'],
  [proposing('{"type": "object"}'), 'a schema, where text was due', '"type": "object"'],
  ['Gladly!', 'no valid JSON object', 'Gladly!'],
  [() => chatReply('{"descr', 'length'), 'Raise its `maxTokens`', '{"descr'],
])('shows a proposal that could not be used, and goes on by rule: %#', async (reply, flaw, text) => {
  const { report, record } = await improve({ write: () => reply }, { rounds: 1 })
  expect(report.proposals).toMatchObject([{ flaw: expect.stringContaining(flaw), text: expect.stringContaining(text) }])
  expect(report.candidates).toMatchObject([{ reason: 'By rule: no call.' }])
  expect(record.status).toBe('finished')
})

test('leaves the held-out cases unrun where nothing helps, and tries no text twice', async () => {
  const { report, record, workspace } = await improve({ write: () => proposing('Finds an order.') })
  expect(report).toMatchObject({ outcome: 'nothing-better', best: null, comparison: null })
  expect(report.candidates.filter(({ changes }) => changes[0].text === 'Finds an order.')).toHaveLength(1)
  expect([...workspace.history.trials(record.id)].filter((trial) => report.heldOut.includes(trial.case))).toEqual([])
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
  const answer = (body) => (/[0-2]\?/.test(body.messages.at(-1).content) ? chatReply('No.') : shopReply(body))
  const { report, record } = await improve({ answer }, { maxRequests: 70 })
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

test('gives no verdict where it is stopped among the held-out cases, and resumes without asking the proposer again', async () => {
  const abort = new AbortController()
  let answered = 0
  const answer = (body) => (++answered === 46 ? abort.abort() : shopReply(body))
  const { report, record, workspace, prompts } = await improve(
    { answer, defaults: { concurrency: 1 } },
    {},
    { signal: abort.signal },
  )
  expect(report).toMatchObject({ outcome: 'incomplete', best: 'wording-1', comparison: null, variant: null })
  const { request, resume } = prepareResume(workspace, record.id)
  const resumed = await resumeImprovement(workspace, request, { signal: new AbortController().signal, resume })
  expect(resumed.report).toMatchObject({ outcome: 'better', consultations: { length: 1 } })
  expect(prompts).toHaveLength(1)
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

test('blames a proposer that cannot be reached, and not the wording', async () => {
  const { report, record } = await improve({
    cases: parcelCases(4),
    write: () => (response) => response.writeHead(401).end('{}'),
  })
  expect([report.outcome, record.stopReason]).toEqual(['incomplete', expect.stringContaining('401')])
})

test('shows the report of an earlier release, which held whole wordings', async () => {
  const { report, workspace } = await improve()
  const { proposals: _, ...rest } = report
  const candidates = [{ name: 'candidate-1', wording: { '/description': GENERAL_FIX }, delta: 1 }]
  expect(
    upgradeImproveReport({ ...rest, candidates, best: 'candidate-1' }, workspace.project).candidates,
  ).toMatchObject([
    { fate: 'kept', cases: 12, changes: [{ tool: 'find_order', before: 'Looks up an order.', text: GENERAL_FIX }] },
  ])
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
