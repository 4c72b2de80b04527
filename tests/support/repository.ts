import { execFileSync } from 'node:child_process'
import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { ROOT } from './cli'
import { read, tempDir, writeFiles } from './project'

export const FORECAST = 'Forecast for tomorrow in one city: whether it will rain.'

/** A small agent. Loading its tools adds a line to loads.log. */
export const AGENT = {
  '.gitignore': 'node_modules\nloads.log\n',
  'src/texts.ts': `export const CITY = 'The name of a city.'\n`,
  'src/tools.ts': `import { tool } from '@langchain/core/tools'
import { appendFileSync } from 'node:fs'
import { z } from 'zod'
import { CITY } from './texts'

if (process.env.LOADS_LOG) appendFileSync(process.env.LOADS_LOG, 'x')

export const forecast = tool(({ city }) => \`Rain in \${city}\`, {
  name: 'get_outlook',
  description: '${FORECAST}',
  schema: z.object({ city: z.string().describe(CITY) }),
})

export const add = tool(({ a, b }) => String(a + b), {
  name: 'add',
  description: 'Adds two numbers.',
  schema: z.object({ a: z.number(), b: z.number() }),
})
`,
  'src/main.ts': `throw new Error('The app must never be started.')\n`,
}

export const RAIN_CASE = {
  id: 'rain',
  input: 'Will it rain tomorrow in Paris?',
  expect: { calls: [{ tool: 'get_outlook' }] },
}

export function git(dir: string, ...args: string[]) {
  return execFileSync('git', ['-c', 'user.name=T', '-c', 'user.email=t@example.com', ...args], {
    cwd: dir,
    encoding: 'utf8',
  })
}

export function commit(dir: string) {
  git(dir, 'add', '-A')
  git(dir, 'commit', '-qm', 'Work')
}

/** A git repository with these files committed on `main`, and the real packages. */
export function tempRepository(files: Record<string, unknown> = AGENT) {
  const dir = writeFiles(tempDir(), files)
  symlinkSync(join(ROOT, 'node_modules'), join(dir, 'node_modules'), 'junction')
  git(dir, 'init', '-qb', 'main')
  commit(dir)
  return dir
}

export function replaceIn(dir: string, path: string, before: string, after: string) {
  if (!read(dir, path).includes(before)) throw new Error(`${path} does not hold ${before}`)
  writeFiles(dir, { [path]: read(dir, path).replaceAll(before, () => after) })
}
