import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { stringify } from 'yaml'

const made: string[] = []
process.on('exit', () => made.forEach((dir) => rmSync(dir, { recursive: true, force: true })))

export function tempDir() {
  made.push(realpathSync(mkdtempSync(join(process.env.TEST_TEMP ?? tmpdir(), 'callsheet-'))))
  return made.at(-1)!
}

/** Writes files by their paths. Strings go in as they are, anything else as YAML. */
export function writeFiles(dir: string, files: Record<string, unknown>) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true })
    writeFileSync(
      join(dir, path),
      typeof content === 'string' || content instanceof Buffer ? content : stringify(content),
    )
  }
  return dir
}

export function tempProject(files: Record<string, unknown> = {}) {
  return writeFiles(tempDir(), { 'callsheet.yaml': { version: 1 }, ...files })
}

export function read(dir: string, path: string) {
  return readFileSync(join(dir, path), 'utf8')
}

export const weatherTool = {
  name: 'get_weather',
  description: 'Current weather for one city.',
  parameters: {
    type: 'object',
    properties: {
      city: { type: 'string', examples: ['Beijing', 'Shanghai'] },
      unit: { type: 'string', enum: ['celsius', 'fahrenheit'], default: 'celsius' },
    },
    required: ['city'],
  },
  fixtures: [{ when: { city: { $text: 'beijing' } }, result: { temp: 25.3 } }, { error: 'No weather for that city.' }],
}
