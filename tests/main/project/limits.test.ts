import { readdirSync, truncateSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { ProjectFolder } from '#main/project/folder'
import { verdictOf } from '#main/history/verdict'
import { withPatternDeadline } from '#main/system/deadline'
import { toolEdit } from '#shared/format/edits'
import { LIMITS } from '#shared/limits'
import { applyVariant } from '#shared/runs/applied-variant'
import { openWorkspace, runProject } from '../../support/engine'
import { tempProject } from '../../support/project'
import { startModel } from '../../support/server'

const times = <T>(length: number, make: (index: number) => T) => Array.from({ length }, (_, index) => make(index))
const levels = (make: (aliases: string) => string) =>
  times(12, (level) => `a${level + 1}: &a${level + 1} ${make(times(9, () => `*a${level}`).join(', '))}\n`).join('')

test.each([
  ['an alias bomb', `a0: &a0 [x]\n${levels((aliases) => `[${aliases}]`)}`, /the aliases pass the limit/],
  [
    'a bomb of merge keys',
    `a0: &a0 {x: 1}\n${levels((aliases) => `{<<: [${aliases}]}`)}`,
    /the aliases pass the limit/,
  ],
  [
    'a long text aliased often',
    `a: &a ${'x'.repeat(100_000)}\nb: [${'*a,'.repeat(5000)}]`,
    /the aliases pass the limit/,
  ],
  ['an alias inside itself', 'parameters: &a { items: *a }', /stands inside what it names/],
  ['65 levels', `parameters: ${'{a: '.repeat(64)}1${'}'.repeat(64)}`, /limit of 64 levels/],
  ['20,000 levels', `parameters: ${'['.repeat(20_000)}${']'.repeat(20_000)}`, /limit of 64 levels/],
])('%s is refused, and the rest opens', (_, text, message) => {
  const { project } = new ProjectFolder(tempProject({ 'tools/bad.yaml': text, 'tools/good.yaml': {} }))
  expect(project.problems).toMatchObject([{ file: 'tools/bad.yaml', message: expect.stringMatching(message) }])
  expect(project.tools).toEqual({ good: {} })
})

test('64 levels are read', () => {
  const text = `parameters: ${'{a: '.repeat(63)}1${'}'.repeat(63)}`
  expect(new ProjectFolder(tempProject({ 'tools/deep.yaml': text })).project.problems).toEqual([])
})

test('a file with thousands of mistakes reports its first hundred', () => {
  const text = times(20_000, (index) => `key${index}: 1\n`).join('')
  const { problems } = new ProjectFolder(tempProject({ 'tools/bad.yaml': text })).project
  expect(problems.map(({ line }) => line)).toEqual(times(100, (index) => index + 1))
})

test('a file past the limit of size is not read', () => {
  const dir = tempProject({ 'cases/big.yaml': '' })
  truncateSync(join(dir, 'cases/big.yaml'), LIMITS.fileBytes + 1)
  expect(new ProjectFolder(dir).project.problems[0]!.message).toContain('larger than the limit of 32 MB')
})

test('a project past the limit of cases is refused', () => {
  const dir = tempProject({
    'cases/many.yaml': times(LIMITS.cases + 1, (index) => `- id: c${index}\n  input: Hi\n`).join(''),
  })
  expect(() => new ProjectFolder(dir)).toThrow('The project has 100,001 cases, over the limit of 100,000 cases.')
})

test('a project past the limit of tools is refused, and so is a save that would pass it', () => {
  const tools = (amount: number) => Object.fromEntries(times(amount, (index) => [`tools/t${index}.yaml`, '']))
  expect(() => new ProjectFolder(tempProject(tools(LIMITS.tools + 1)))).toThrow('over the limit of 5,000 tools')
  const workspace = openWorkspace(tempProject())
  const edits = times(LIMITS.tools + 1, (index) => toolEdit(workspace.project, `t${index}`, {}))
  expect(() => workspace.save(edits)).toThrow('The project would have 5,001 tools')
  // The writer's lock lies in .callsheet.
  expect(readdirSync(workspace.dir)).toEqual(['.callsheet', 'callsheet.yaml'])
})

describe('a pattern that backtracks without end', () => {
  const pattern = '^(a+)+$'
  const text = `${'a'.repeat(60)}!`
  const matcher = { q: { $regex: pattern } }

  test.each([
    ['the schema of `t`', { parameters: { type: 'object', properties: { q: { pattern } } } }, {}],
    ['the fixtures of `t`', { fixtures: [{ when: matcher, result: 1 }] }, {}],
    ['the case `c`', {}, { calls: [{ tool: 't', args: matcher }] }],
  ])('in %s ends the run at its first trial, and no model is blamed', async (place, tool, expectation) => {
    const model = await startModel([['t', { q: text }]], 'Done.')
    const dir = tempProject({
      'callsheet.yaml': model.settings({}, { repeats: 1000, concurrency: 1 }),
      'tools/t.yaml': tool,
      'cases/s.yaml': [{ id: 'c', input: 'Hi', expect: expectation }],
    })
    await expect(runProject(dir)).rejects.toThrow(`In ${place}: The pattern \`${pattern}\` backtracks without end.`)
    expect(model.requests.length).toBeLessThanOrEqual(2)
  })

  test('is not suspected where thousands of sound ones take over a second', () => {
    const patterns = times(5000, (index) => ({ $regex: `^page ${index}$` }))
    const work = () => {
      const end = performance.now() + 1200
      while (performance.now() < end) continue
      return 'judged'
    }
    expect(withPatternDeadline(patterns, work)).toBe('judged')
  })

  test('is tried once, however many stored trials an edited case judges again', () => {
    const applied = applyVariant(new ProjectFolder(tempProject()).project, 'base')
    const transcript = { turns: [{ text, calls: [], durationMs: 0 }], ending: 'answer' as const, answer: text }
    const statuses = times(1000, (index) => {
      const testCase = { id: `c${index}`, input: 'Hi', expect: { answer: { $regex: '^(a|a)+$' } } }
      return verdictOf(testCase, applied, { transcript, firstTurn: false }).status
    })
    expect(new Set(statuses)).toEqual(new Set(['error']))
  })
})
