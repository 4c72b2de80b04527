import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { text } from 'node:stream/consumers'
import { fileURLToPath } from 'node:url'
import { tempDir } from './project'

export const ROOT = fileURLToPath(new URL('../..', import.meta.url))

/** Starts the built command line, with a profile of its own. */
export function spawnCli(args: string[], env: Record<string, string | undefined> = {}, cwd?: string) {
  return spawn(process.execPath, [`${ROOT}bin/callsheet.js`, ...args], {
    cwd,
    env: { ...process.env, CALLSHEET_HOME: tempDir(), ...env },
  })
}

export async function cli(...parameters: Parameters<typeof spawnCli>) {
  const child = spawnCli(...parameters)
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')])
  return { code, stdout, stderr, json: () => JSON.parse(stdout) }
}
