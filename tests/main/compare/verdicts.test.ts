import { expect, test } from 'vitest'
import { runAblation } from '#main/coach/ablate'
import { runImprovement } from '#main/coach/improve'
import { runComparison } from '#main/compare/compare'
import { lastAblation, pastComparisons } from '#main/compare/past-verdicts'
import { StoredRun } from '#main/history/stored-run'
import { reportOf } from '#main/reports/reports'
import { ablationHeadline } from '#shared/coach/ablation'
import { splitCases } from '#shared/coach/split'
import { headline } from '#shared/compare/phrases'
import { unitsOf } from '#shared/compare/units'
import { openWorkspace } from '../../support/engine'
import { tempProject, writeFiles } from '../../support/project'
import { startServer } from '../../support/server'
import { casesAbout, describing, lookupTool, replyByWording } from '../../support/wording'

const control = { signal: new AbortController().signal }
const EXPLICIT = describing('Looks up news.')

async function setUp(cases, respond = ({ body }, _response) => replyByWording(body)) {
  const settings = (await startServer(respond)).settings({}, { firstTurn: true })
  const workspace = openWorkspace(
    tempProject({
      'callsheet.yaml': settings,
      'tools/lookup.yaml': lookupTool,
      'variants/reworded.yaml': EXPLICIT,
      'cases/all.yaml': cases,
    }),
  )
  const change = (files) => writeFiles(workspace.dir, files) && workspace.refresh()
  return { workspace, settings, change, compare: () => runComparison(workspace, { variants: ['reworded'] }, control) }
}

test('copies of one request are one unit, in a comparison and in an ablation', async () => {
  const copies = casesAbout('news', 10).map((copy, index) => ({
    ...copy,
    input: index % 2 ? 'news today' : 'news  TODAY?',
  }))
  const { workspace, compare } = await setUp(copies)
  expect((await compare()).report.comparisons).toMatchObject([{ cases: 10, units: 1, verdict: 'unclear' }])
  expect((await runAblation(workspace, { tool: 'lookup' }, control)).report.units).toBe(1)
})

test('a copy joins its twin’s group, and another context makes another request', () => {
  const image = (url) => [
    {
      role: 'user',
      content: [
        { type: 'text', text: 'What is it' },
        { type: 'image_url', image_url: { url } },
      ],
    },
  ]
  const cases = [
    { id: 'a', input: '北京天气？', group: 'g' },
    { id: 'b', input: 'Other', group: 'h' },
    { id: 'c', input: 'Add 1 12' },
    { id: 'd', messages: [{ role: 'user', content: '北京天气' }], group: 'h' },
    { id: 'e', input: 'Add 11 2' },
    { id: 'f', input: 'Add 11 2', tools: ['t'] },
    { id: 'g', messages: image('x') },
    { id: 'h', messages: image('y') },
  ]
  const idsOf = (some) => some.map(({ id }) => id).join('')
  expect(unitsOf(cases).map(idsOf)).toEqual(['abd', 'c', 'e', 'f', 'g', 'h'])
  for (const seed of [1, 2, 3])
    expect(
      Object.values(splitCases(cases, 't', seed, new Set()))
        .map(idsOf)
        .join('|'),
    ).toContain('ef')
})

test('where the endpoint gave only errors, each result shows the error, and JUnit passes nothing', async () => {
  const error = 'The schema was refused'
  const { workspace, compare } = await setUp(casesAbout('news', 12), (_, response) =>
    response.writeHead(400).end(JSON.stringify({ error: { message: error } })),
  )
  const compared = await compare()
  const ablated = await runAblation(workspace, { tool: 'lookup' }, control)
  const improved = await runImprovement(workspace, { tool: 'lookup' }, control)
  for (const text of [
    headline(compared.report.comparisons[0]!),
    ablationHeadline(ablated.report),
    improved.record.stopReason,
  ])
    expect(text).toContain(error)
  for (const { record } of [compared, ablated, improved]) {
    const run = new StoredRun(workspace.history, record.id)
    for (const format of ['markdown', 'csv', 'junit'] as const) expect(await reportOf(run, format)).toContain(error)
    const [, tests, errors, skipped] = /tests="(\d+)" failures="0" errors="(\d+)" skipped="(\d+)"/.exec(
      await reportOf(run, 'junit'),
    )!
    expect(Number(errors) + Number(skipped)).toBe(Number(tests))
  }
})

test('a verdict belongs to the two wordings, and not to a name', async () => {
  const { workspace, settings, change, compare } = await setUp(casesAbout('news', 8))
  await compare()
  const shown = (name) =>
    pastComparisons(workspace.history, workspace.project, name).map(
      ({ changed, comparisons }) => changed ?? headline(comparisons[0]!),
    )
  expect(shown('reworded')).toEqual([expect.stringContaining('`reworded` is better')])
  change({
    'variants/reworded.yaml': {},
    'variants/renamed.yaml': EXPLICIT,
    'variants/other.yaml': describing('Other.'),
  })
  expect(['reworded', 'renamed', 'other'].map(shown)).toEqual([
    ['variant'],
    [expect.stringContaining('`renamed` is better')],
    [],
  ])
  change({ 'tools/lookup.yaml': { ...lookupTool, description: 'Looks up the news.' } })
  expect(shown('renamed')).toEqual(['base'])

  const { record } = await runAblation(workspace, { tool: 'lookup' }, control)
  expect(lastAblation(workspace.history, workspace.project, 'lookup')?.runId).toBe(record.id)
  change({ 'callsheet.yaml': { ...settings, system: 'Always look news up.' } })
  expect(lastAblation(workspace.history, workspace.project, 'lookup')).toBeNull()
})
