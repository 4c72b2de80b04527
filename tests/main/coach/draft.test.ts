import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { runDrafting } from '#main/coach/draft'
import { acceptEdits } from '#shared/coach/drafts'
import { unitsOf } from '#shared/compare/units'
import { caseEdit } from '#shared/format/edits'
import { allCases } from '#shared/format/project'
import { drafting, parcelCases, startShop } from '../../support/coach'
import { openWorkspace } from '../../support/engine'
import { read, weatherTool } from '../../support/project'
import { startServer } from '../../support/server'
import { WIRES } from '../../support/wires'

async function draft(shop = {}, request = {}, signal = new AbortController().signal) {
  const started = await startShop({ cases: parcelCases(2), write: drafting, ...shop })
  const workspace = openWorkspace(started.dir)
  return { ...started, workspace, ...(await runDrafting(workspace, { tool: 'find_order', ...request }, { signal })) }
}

test('drafts each kind, refuses what fails a check, and leaves the project alone', async () => {
  const { report, record, workspace } = await draft()
  expect(report.drafts.map(({ kind, case: { input, expect }, doubt }) => [kind, input, expect, doubt])).toEqual([
    ['paraphrase', 'Track parcel 7100 for me', parcelCases(1)[0]!.expect, undefined],
    ['paraphrase', 'Has my parcel left yet?', parcelCases(1)[0]!.expect, expect.stringContaining('`7100`')],
    ['near-miss', 'In what order do planets come?', { calls: [] }, undefined],
    [
      'between-tools',
      'Was order 88 refunded?',
      { calls: [{ tool: 'find_order', args: { number: 88 }, extraArgs: true }] },
      undefined,
    ],
    ['missing-value', '我的订单到哪了？', { calls: [] }, undefined],
  ])
  expect(report.refusals.map(({ reason }) => reason)).toEqual([
    'It repeats `parcel-7101`.',
    'It names no source among those given.',
    'It is not in the form that was asked for.',
    '`number` is a string, "89", where an integer is due.',
    '`refund_order` has no parameter `why`.',
    'It calls neither `find_order` nor `refund_order`.',
    'What it leaves out is none of `number`.',
  ])
  expect(record).toMatchObject({ kind: 'draft', status: 'finished' })
  expect(report.requests).toBe(4)
  expect(allCases(workspace.project)).toHaveLength(2)
})

test('accepted drafts are marked as model-written, and paraphrases join the group of their source', async () => {
  const [source, other] = parcelCases(2)
  const { report, workspace, dir } = await draft({ cases: [source, { ...other, group: 'parcel-7100' }] })
  workspace.save(acceptEdits(workspace.project, report.drafts.slice(0, 1)))
  workspace.save(acceptEdits(workspace.project, report.drafts))

  expect(parse(read(dir, 'cases/drafted.yaml')).map(({ writtenBy }) => writtenBy)).toEqual(Array(5).fill('test-model'))
  expect(workspace.project.problems).toEqual([])
  const groups = unitsOf(allCases(workspace.project)).filter((unit) => unit.length > 1)
  expect(groups.map((unit) => unit.map(({ id }) => id).sort())).toEqual([
    ['parcel-7100', 'parcel-7100-paraphrase', 'parcel-7100-paraphrase-2'],
  ])
  expect(acceptEdits(workspace.project, report.drafts)).toEqual([])
})

test('refuses a paraphrase whose source has changed since', async () => {
  const { report, workspace } = await draft({}, { kinds: ['paraphrase'] })
  workspace.save([caseEdit(workspace.project, 'parcel-7100', { ...parcelCases(1)[0]!, expect: { calls: [] } })])
  expect(() => acceptEdits(workspace.project, report.drafts)).toThrow('has changed or gone')
})

test('drafts for a project with no case, and says which kind it cannot', async () => {
  const { report } = await draft({ cases: [] }, { count: 1 })
  expect(report.drafts.map(({ kind }) => kind)).toEqual(['near-miss', 'between-tools', 'missing-value'])
  expect(report.refusals).toEqual([{ kind: 'paraphrase', reason: expect.stringContaining('none to paraphrase') }])
})

test('refuses a draft that copies the form which the model was shown', async () => {
  const write = (prompt) => JSON.parse(prompt.split('\n').at(-1))
  const { report } = await draft({ write }, { kinds: ['near-miss'] })
  expect(report.drafts).toEqual([])
  expect(report.refusals).toMatchObject([{ reason: 'It only copies the form’s placeholder.' }])
})

test('pins free text only where the request spells it out', async () => {
  const drafts = [
    { input: 'Is it hot in beijing?', tool: 'get_weather', args: { city: 'Beijing', unit: 'celsius' } },
    { input: '上海热吗', tool: 'get_weather', args: { city: 'Shanghai' } },
  ]
  const shop = { write: () => ({ drafts }), files: { 'tools/weather.yaml': weatherTool } }
  const { report } = await draft(shop, { tool: 'weather', kinds: ['between-tools'] })
  expect(report.drafts.map((item) => item.case.expect)).toMatchObject([
    { calls: [{ tool: 'weather', args: { city: { $text: 'Beijing' }, unit: 'celsius' } }] },
    { calls: [{ tool: 'weather', args: { city: { $any: true } } }] },
  ])
})

test('keeps the drafts that it has where it is stopped', async () => {
  const abort = new AbortController()
  const write = (prompt, turn) => (turn === 0 ? drafting(prompt) : () => abort.abort())
  const { report, record } = await draft({ write }, {}, abort.signal)
  expect(record).toMatchObject({ status: 'stopped', stopReason: 'The run was stopped.' })
  expect(report.drafts).toHaveLength(2)
})

test('goes on to the other kinds where one reply cannot be read', async () => {
  const { report, record } = await draft({ write: (prompt, turn) => (turn < 2 ? 'No.' : drafting(prompt)) })
  expect(record.stopReason).toContain('could not be used')
  expect(report.drafts).toHaveLength(3)
})

test('needs a real model, and a trusted folder', async () => {
  await expect(draft({}, { model: 'mock' })).rejects.toThrow('needs a real model')
  const { dir, server } = await startShop()
  const control = { signal: new AbortController().signal }
  await expect(runDrafting(openWorkspace(dir, false), { tool: 'find_order' }, control)).rejects.toThrow('Trust')
  expect(server.requests).toEqual([])
})

test.each(WIRES)('asks a $provider model for text, with no tool choice', async (wire) => {
  const server = await startServer(() => wire.reply({ text: '{"drafts": [{"input": "Whether or not"}]}' }))
  const files = { 'callsheet.yaml': server.settings({ provider: wire.provider, toolChoice: 'required' }) }
  const { report } = await draft({ files }, { kinds: ['near-miss'] })
  expect(report.drafts).toMatchObject([{ case: { input: 'Whether or not' } }])
  expect(server.requests[0]!.body).not.toHaveProperty('tool_choice')
})
