import { create } from 'zustand'
import { liveToolsOf, mayChangeThings } from '#shared/runs/live-tools'
import type { RunRequest } from '#shared/runs/options'
import { count, listNames } from '#shared/text'
import { ask } from '../ui/ask'
import { currentProject, onProjectSwitch, recall, remember } from './project'

const FIRST_TURN = { value: 'firstTurn', label: 'First turn only' } as const
const ALLOW = { value: 'allow', label: 'Allow the calls', variant: 'primary' } as const

/** The IDs of the live tools that the user has let models call. */
export const useAllowedTools = create<string[]>(() => [])
onProjectSwitch(() => useAllowedTools.setState(recall<string[]>('live-tools') ?? [], true))

export function setAllowedTools(ids: string[]): void {
  useAllowedTools.setState(ids, true)
  remember('live-tools', ids)
}

/** Asks once for each tool of a project. Null where the user cancels. */
async function askToAllow(ids: string[], offersFirstTurn: boolean): Promise<'allow' | 'firstTurn' | null> {
  const allowed = useAllowedTools.getState()
  const fresh = ids.filter((id) => !allowed.includes(id))
  if (fresh.length === 0) return 'allow'
  const answer = await ask<'allow' | 'firstTurn'>({
    title: `Let the model call ${count(fresh.length, 'live tool')}?`,
    message: [
      'A live tool reaches a real server, where it may write or delete. Any model can make a call that you did not expect, the mock too.',
      listNames(fresh, 20),
      ...(offersFirstTurn ? ['“First turn only” judges the choice of tool and its arguments, and runs nothing.'] : []),
    ].join('\n'),
    choices: offersFirstTurn ? [FIRST_TURN, ALLOW] : [ALLOW],
  })
  if (answer === 'allow') setAllowedTools([...allowed, ...fresh])
  return answer
}

/** What to add to a run's request, once the user has decided about its live tools. Null where they cancel. */
export async function confirmLiveRun(request: RunRequest): Promise<{ firstTurn?: true } | null> {
  const answer = await askToAllow(liveToolsOf(currentProject(), request), true)
  return answer && (answer === 'firstTurn' ? { firstTurn: true } : {})
}

/** For a form that has its own box for the first turn. */
export async function confirmLiveTask(request: RunRequest): Promise<boolean> {
  return (await askToAllow(liveToolsOf(currentProject(), request), false)) !== null
}

/** A chat offers every tool. */
export async function confirmLiveChat(): Promise<boolean> {
  const ids = Object.entries(currentProject().tools).flatMap(([id, tool]) => (mayChangeThings(tool) ? id : []))
  return (await askToAllow(ids.sort(), false)) !== null
}
