import { exec } from 'node:child_process'
import { resolve } from 'node:path'
import { DEFAULT_RESET_TIMEOUT_MS } from '#shared/format/effects'
import type { Reset } from '#shared/format/settings'
import { SETTINGS_FILE } from '#shared/format/settings-file'
import { offerTool } from '#shared/runs/applied-variant'
import { formatNumber } from '#shared/text'
import { secretsOfCode } from '../tools/code-secrets'
import type { Workspace } from '../workspace/workspace'

const LONGEST_OUTPUT = 1000

/** Runs the project's `reset`, and says what went wrong, if anything did. Only Stop rejects. */
export async function runReset(workspace: Workspace, reset: Reset, signal: AbortSignal): Promise<string | undefined> {
  const { command, code, timeoutMs = DEFAULT_RESET_TIMEOUT_MS } = reset
  const { dir, bodies, project } = workspace
  workspace.requireTrust('run its `reset`')
  // Where tools keep their state between trials, that is the state to put back.
  const state = Object.values(project.tools).some((tool) => tool.state === 'shared') ? 'shared' : 'fresh'
  const error = code
    ? (await bodies.call(offerTool('reset', { code: resolve(dir, code), timeoutMs, state }), {}, signal)).error
    : await runCommand(workspace, command!, timeoutMs, signal)
  signal.throwIfAborted()
  return error === undefined ? undefined : `The project’s \`reset\` failed, so the trial was not played. ${error}`
}

function runCommand(
  workspace: Workspace,
  command: string,
  timeout: number,
  signal: AbortSignal,
): Promise<string | undefined> {
  const { dir, secrets } = workspace
  // A command is masked like code that reads the whole environment.
  const { mask } = secretsOfCode(workspace, resolve(dir, SETTINGS_FILE), 'process.env')
  return new Promise((done) => {
    const options = { cwd: dir, env: secrets.variables(), timeout, signal, maxBuffer: Infinity }
    exec(command, options, (error, stdout, stderr) => {
      if (!error) return done(undefined)
      const ending = error.killed
        ? `It did not finish within ${formatNumber(timeout)} ms.`
        : `It ended with ${error.signal ?? `code ${error.code}`}.`
      done(`${ending} ${secrets.mask(mask({ error: stderr || stdout }).error!).slice(-LONGEST_OUTPUT)}`.trim())
    }).stdin?.end()
  })
}
