import { readFileSync } from 'node:fs'
import { callAlone } from '#main/tools/call'
import { offerTool } from '#shared/runs/applied-variant'
import { openWorkspace } from './engine'
import { tempProject } from './project'

/** A project, and the means to call its tools as "Try it" does. */
export function openTools(files: Record<string, unknown>) {
  const workspace = openWorkspace(tempProject(files))
  const call = async (id: string, args = {}, signal = new AbortController().signal) => {
    const { call, logs } = await callAlone(workspace.bodies, offerTool(id, workspace.project.tools[id]!), args, signal)
    return { result: call.result, error: call.error, logs }
  }
  return { workspace, dir: workspace.dir, call }
}

/** In a container nobody reaps an orphan, so one that is only a zombie counts as gone. */
export function isRunning(pid: number) {
  try {
    process.kill(pid, 0)
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'))
  } catch {
    return false
  }
}

export const PATIENTLY = { timeout: 30_000 }
