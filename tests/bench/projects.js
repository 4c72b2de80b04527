import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { stringify } from 'yaml'
import { CASES, CONCURRENCY, OPENAI_TOOLS, questions, RESULT, TOOLS } from './job.js'
import { measure, pathOf } from './measure.js'

export const CLI = pathOf('../../bin/callsheet.js')

export async function inScratch(files, work) {
  const dir = mkdtempSync(join(tmpdir(), 'callsheet-bench-'))
  try {
    for (const [path, value] of Object.entries(files)) {
      mkdirSync(dirname(join(dir, path)), { recursive: true })
      writeFileSync(join(dir, path), stringify(value, { aliasDuplicateObjects: false }))
    }
    return await work(dir)
  } finally {
    rmSync(dir, { recursive: true, force: true })
  }
}

export function projectFiles(url, cases) {
  return {
    'callsheet.yaml': {
      version: 1,
      models: { bench: { model: 'bench', baseUrl: url } },
      defaults: { model: 'bench', concurrency: CONCURRENCY },
    },
    ...Object.fromEntries(
      TOOLS.map((tool) => [`tools/${tool.name}.yaml`, { ...tool, fixtures: [{ result: RESULT }] }]),
    ),
    'cases/all.yaml': questions(cases).map(({ input, tool, city }) => ({
      id: city,
      input,
      expect: { calls: [{ tool, args: { city } }] },
    })),
  }
}

/** Each time in a new project, so that no history or cache is left from the last. Every case must pass. */
export function runCallsheet(url, flags, cases = CASES) {
  return inScratch(projectFiles(url, cases), (dir) => measure([CLI, 'run', dir, ...flags]))
}

/** `entry` is the script behind promptfoo's command. */
export function runPromptfoo(entry, url) {
  const config = {
    prompts: ['{{input}}'],
    providers: [{ id: 'openai:chat:bench', config: { apiBaseUrl: url, apiKey: 'none', tools: OPENAI_TOOLS } }],
    tests: questions(CASES).map(({ input, tool, city }) => ({
      vars: { input },
      assert: [
        {
          type: 'javascript',
          value: `output[0].function.name === '${tool}' && JSON.parse(output[0].function.arguments).city === '${city}'`,
        },
      ],
    })),
  }
  const flags = ['--max-concurrency', String(CONCURRENCY), '--no-cache', '--no-table', '--no-progress-bar']
  return inScratch({ 'promptfooconfig.yaml': config }, (dir) =>
    measure(
      [
        '--require',
        pathOf('only-endpoint.cjs'),
        entry,
        'eval',
        '--config',
        join(dir, 'promptfooconfig.yaml'),
        ...flags,
      ],
      {
        BENCH_ENDPOINT: url,
        PROMPTFOO_CONFIG_DIR: dir,
        PROMPTFOO_DISABLE_TELEMETRY: '1',
        PROMPTFOO_DISABLE_UPDATE: '1',
        PROMPTFOO_DISABLE_SHARING: '1',
      },
    ),
  )
}
