// Jobs that are large in one way each. What they cost must grow no faster than they do.
import { randomBytes } from 'node:crypto'
import { readdirSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { stringify } from 'yaml'
import { startEndpoint } from './endpoint.js'
import { TOOLS } from './job.js'
import { measure, printRatio, printTarget, sideBySide } from './measure.js'
import { CLI, inScratch, projectFiles } from './projects.js'

const range = (length) => Array.from({ length }, (_, index) => index)
const noise = (characters) => randomBytes(characters * 0.75).toString('base64')

function storedMegabytes(dir) {
  const files = readdirSync(join(dir, '.callsheet')).filter((name) => name.startsWith('history.db'))
  return files.reduce((total, name) => total + statSync(join(dir, '.callsheet', name)).size, 0) / 2 ** 20
}

/** Runs one case against a model whose turns are the lists of arguments that `callsOf` gives. */
async function runOne({ tool, expect, callsOf, maxSteps, exitCode }) {
  let turn = 0
  const { url } = await startEndpoint(0, (_body, id) => {
    const calls = callsOf(turn++).map((args, index) => ({
      id: `${id}_${index}`,
      type: 'function',
      function: { name: 'page', arguments: JSON.stringify(args) },
    }))
    const message = { role: 'assistant', ...(calls.length > 0 ? { tool_calls: calls } : { content: 'Done.' }) }
    return JSON.stringify({ choices: [{ index: 0, message }] })
  })
  const parameters = { type: 'object', properties: { number: { type: 'integer' }, title: { type: 'string' } } }
  const files = {
    'callsheet.yaml': projectFiles(url, 0)['callsheet.yaml'],
    'tools/page.yaml': { description: 'Reads one page.', parameters, effects: 'read', ...tool },
    'cases/all.yaml': [{ id: 'read', input: 'Read it all.', maxSteps, expect }],
  }
  return inScratch(files, async (dir) => ({
    ...(await measure([CLI, 'run', dir], {}, exitCode)),
    stored: storedMegabytes(dir),
  }))
}

/** The results are random, so that deflating gains little on them. */
async function readPages(pages, characters) {
  const { url } = await startEndpoint(0, () => JSON.stringify({ text: noise(characters) }))
  return runOne({
    tool: { http: { url: `${url}/{{args.number}}` } },
    expect: { calls: range(pages).map((number) => ({ tool: 'page', args: { number } })) },
    callsOf: (turn) => (turn < pages ? [{ number: turn }] : []),
    maxSteps: pages + 1,
  })
}

const wrongCalls = (amount, titleOf) => () =>
  runOne({
    tool: { fixtures: [{ result: 'A page.' }] },
    expect: {
      calls: range(amount).map((number) => ({ tool: 'page', args: titleOf ? { title: titleOf(number) } : { number } })),
    },
    callsOf: (turn) =>
      turn === 0
        ? range(amount).map((number) => (titleOf ? { title: `Other ${number}` } : { number: -1 - number }))
        : [],
    exitCode: 1,
  })

export const GROWTH_ROWS = {
  conversation: {
    title: 'A conversation of 20 turns and one of 200, with results of 2 KB',
    async run() {
      const [short, long] = await sideBySide(1, {
        '20 turns': () => readPages(20, 2000),
        '200 turns': () => readPages(200, 2000),
      })
      printTarget('history of 200 turns over that of 20', long.stored / short.stored, 12)
    },
  },
  results: {
    title: 'Four results of 10 MB in one conversation',
    async run() {
      const [run] = await sideBySide(1, { 'callsheet run': () => readPages(4, 10_000_000) })
      printTarget('history in MB', run.stored, 60)
      printTarget('peak memory in MB', run.megabytes, 500)
    },
  },
  calls: {
    title: '100 and 1,000 wrong calls in a turn, with as many expected',
    async run() {
      const [few, many] = await sideBySide(1, { '100 calls': wrongCalls(100), '1,000 calls': wrongCalls(1000) })
      printRatio('time at 1,000 over time at 100', many, few, 10)
      printTarget('peak memory in MB', many.megabytes, 400)
      const matcher = (number) => ({ $oneOf: [{ $loose: `Page ${number}` }, { $regex: `^No ${number}$` }] })
      const [fewTexts, manyTexts] = await sideBySide(1, {
        '100 with matchers': wrongCalls(100, matcher),
        '1,000 with matchers': wrongCalls(1000, matcher),
      })
      printRatio('the same, expected through $oneOf, $loose and $regex', manyTexts, fewTexts, 10)
    },
  },
  history: {
    title: '201 runs of 50 cases with two turns each, and a description edited before each run',
    async run() {
      const { url } = await startEndpoint()
      const { openProject } = await import('../../out/main/library.js')
      const files = projectFiles(url, 50)
      await inScratch(files, async (dir) => {
        const project = await openProject(dir)
        for (const run of range(201)) {
          const file = `tools/${TOOLS[run % TOOLS.length].name}.yaml`
          writeFileSync(join(dir, file), stringify({ ...files[file], description: `Looks it up, in way ${run}.` }))
          await project.run()
        }
        await project.close()
        printTarget('history in MB', storedMegabytes(dir), 20)
      })
    },
  },
}
