import { create } from 'zustand'
import { allLiveTools, idsOf, liveToolsOf, type LiveTool } from '#shared/runs/live-tools'
import type { RunRequest } from '#shared/runs/options'
import { count, listNames } from '#shared/text'
import { ask } from '../ui/ask'
import { currentProject, onProjectSwitch, recall, remember } from './project'

const FIRST_TURN = { value: 'firstTurn', label: 'First turn only' } as const
const ALLOW = { value: 'allow', label: 'Allow the calls', variant: 'primary' } as const

/** The live tools that the user has let models call. */
export const useAllowedTools = create<LiveTool[]>(() => [])
onProjectSwitch(() => useAllowedTools.setState(recall<LiveTool[]>('live-tools') ?? [], true))

export function setAllowedTools(tools: LiveTool[]): void {
  useAllowedTools.setState(tools, true)
  remember('live-tools', tools)
}

/** Asks once for each tool of a project, and again when it reaches something else. Null where the user cancels. */
async function askToAllow(tools: LiveTool[], offersFirstTurn: boolean): Promise<'allow' | 'firstTurn' | null> {
  const allowed = useAllowedTools.getState()
  const fresh = tools.filter(({ id, reach }) => !allowed.some((known) => known.id === id && known.reach === reach))
  if (fresh.length === 0) return 'allow'
  const ids = idsOf(fresh)
  const answer = await ask<'allow' | 'firstTurn'>({
    title: `Let the model call ${count(ids.length, 'live tool')}?`,
    message: [
      'A live tool reaches a real server, where it may write or delete. Any model can make a call that you did not expect, the mock too.',
      listNames(ids, 20),
      'Allowing holds for every model, until a tool’s server or address changes. Take it back under “Prompt and settings”.',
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
  return (await askToAllow(allLiveTools(currentProject()), false)) !== null
}
