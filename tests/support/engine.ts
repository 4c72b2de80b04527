import { onTestFinished } from 'vitest'
import { runCases } from '#main/runs/run'
import { Workspace } from '#main/workspace/workspace'

export function openWorkspace(dir: string, isTrusted = true) {
  const workspace = new Workspace(dir, { isTrusted })
  onTestFinished(() => workspace.close())
  return workspace
}

/** Runs a project through the real engine. Trials come back sorted by case and repeat. */
export async function runProject(dir: string, request = {}, control = {}) {
  const workspace = openWorkspace(dir)
  const record = await runCases(workspace, request, { signal: new AbortController().signal, ...control })
  const trials = [...workspace.history.trials(record.id)].sort(
    (a, b) => a.case.localeCompare(b.case) || a.repeat - b.repeat,
  )
  return { workspace, record, trials, trial: trials[0]! }
}
