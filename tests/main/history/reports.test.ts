import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import Papa from 'papaparse'
import { expect, test } from 'vitest'
import { reportOf } from '#main/reports/reports'
import { StoredRun } from '#main/history/stored-run'
import { cli } from '../../support/cli'
import { runProject } from '../../support/engine'
import { askedIn, numberedCases, weatherCase, weatherProject, weatherReply } from '../../support/history'
import { lacksPython, PYTHON } from '../../support/needs'
import { read, tempDir } from '../../support/project'
import { chatReply } from '../../support/server'

const HOSTILE = '<img src=x> ]]> "&\' | `a` [b](c)\n# 标题 \u0001\ud800'

async function reportsOf(dir: string, request = {}) {
  const { workspace, record } = await runProject(dir, request)
  return (format) => reportOf(new StoredRun(workspace.history, record.id), format)
}

async function mixedRun() {
  const cases = [weatherCase('good'), weatherCase('a<b>&"c"'), weatherCase('refused'), { id: 'free', input: 'Hello' }]
  const { dir } = await weatherProject(cases, (request, response) => {
    if (askedIn(request) === 'refused') return response.writeHead(400).end('<html>No</html>')
    return askedIn(request) === 'good' ? weatherReply(request) : chatReply([[HOSTILE, { city: HOSTILE }]])
  })
  return reportsOf(dir, { firstTurn: true, repeats: 2 })
}

test.skipIf(lacksPython())('JUnit is XML that a strict parser reads, with a test for each case', async () => {
  const script = `import json, sys, xml.etree.ElementTree as xml
root = xml.parse(sys.stdin.buffer).getroot()
print(json.dumps([root.attrib, {t.get('name'): [[c.tag, c.get('type'), c.text] for c in t] for t in root.iter('testcase')}]))`
  const input = await (await mixedRun())('junit')
  const [totals, tests] = JSON.parse(execFileSync(PYTHON, ['-c', script], { input, encoding: 'utf8' }))
  expect(totals).toMatchObject({ tests: '5', failures: '1', errors: '2', skipped: '1' })
  expect(tests).toEqual({
    good: [],
    'a<b>&"c"': [
      [
        'failure',
        'unknown-tool',
        expect.stringMatching(/<img src=x> ]]>[^]*0 of 2 repeats passed[^]*expected +actual/),
      ],
    ],
    refused: [['error', null, null]],
    free: [['skipped', null, null]],
    'The run is complete': [['error', null, null]],
  })
})

test('Markdown gives the figures and the diffs, and a model’s markup stays text', async () => {
  const markdown = await (await mixedRun())('markdown')
  expect(markdown).toContain('> **Incomplete.** 2 trials ended in an error.')
  expect(markdown).toContain('| Pass rate | 50% |\n| Cases passed | 1 of 4 |')
  expect(markdown).toContain('| Unknown tool | Choice of tool | 2 |')
  expect(markdown).toMatch(/^ {4}- get_weather$/m)
  const outsideCode = markdown.replace(/^ {4}.*$/gm, '')
  expect(outsideCode).toContain('\\<img src=x\\>')
  expect(outsideCode).not.toMatch(/(?<!\\)[<[`]|^# /m)
})

test('CSV cells stay text in a spreadsheet', async () => {
  const risky = [
    '=1+1',
    '+1',
    '-1',
    '@SUM(A1)',
    '\t=1',
    ' =1',
    '=cmd|x\nsecond line',
    '007',
    '1e5',
    '3-4',
    '2026-03-02',
    'TRUE',
  ]
  const safe = ['北京，"晴"\n25 度', '3 apples']
  const answers = [...risky, ...safe]
  const { dir } = await weatherProject(
    answers.map((_, index) => ({ id: `case-${index}`, input: `Say ${index}`, expect: { calls: [] } })),
    (request) => chatReply(answers[askedIn(request).slice(4)]),
  )
  const csv = await (await reportsOf(dir, { concurrency: 1 }))('csv')
  expect(csv[0]).toBe('\ufeff')
  const { data } = Papa.parse(csv, { header: true, skipEmptyLines: true })
  expect(data.map((row) => row.answer)).toEqual([...risky.map((text) => `'${text}`), ...safe])
  expect(data[0]).toMatchObject({ case: 'case-0', repeat: '0', status: 'pass', request: 'Say 0', input_tokens: '50' })
})

test('a comparison appears in the reports, when it runs and later', async () => {
  const files = { 'variants/vague.yaml': { tools: { get_weather: { description: 'Stuff.' } } } }
  const { dir } = await weatherProject(
    numberedCases(12),
    (request) => (request.text.includes('Stuff.') ? chatReply('No.') : weatherReply(request)),
    { defaults: { firstTurn: true }, files },
  )
  const out = tempDir()
  const compared = await cli(
    ['compare', dir, '--variant', 'vague', '--junit', 'reports/a.xml', '--csv', 'a.csv'],
    {},
    out,
  )
  const again = await cli(['report', dir, '--markdown', join(out, 'a.md')])
  expect([compared.code, again.code, again.stdout]).toEqual([1, 1, compared.stdout])
  expect(read(out, 'reports/a.xml')).toMatch(
    /name="vague is no worse than base on local"><failure message="`vague` is worse/,
  )
  expect(read(out, 'a.md')).toMatch(/\*\*vague\*\* is worse[^]*\| Pass rate \| 100% \| 0% \|/)
  expect(read(out, 'a.csv').trim().split('\r\n')).toHaveLength(25)
  expect(await cli(['report', dir, '--csv', out])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('not a file'),
  })
})
