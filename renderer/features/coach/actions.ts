import { create } from 'zustand'
import type { CoachReport } from '#shared/coach/report'
import type { RunRecord } from '#shared/runs/record'
import { isTyping, runCommand } from '../../app/commands'
import { pageKind } from '../../app/feature'
import { currentPage, firstPage, isSamePage, openPage } from '../../state/navigation'
import { onProjectSwitch, useProjectStore } from '../../state/project'
import { toast } from '../../ui/toast'
import { titleOfRun } from '../history/runs'

export interface Task {
  kind: CoachReport['kind']
  /** Improve takes the whole project where there is none. */
  tool?: string
}

interface Coach {
  /** The task whose set-up dialog is open. */
  settingUp: Task | null
  running: Task | null
}

export const useCoach = create<Coach>(() => ({ settingUp: null, running: null }))
onProjectSwitch(() => useCoach.setState({ settingUp: null, running: null }))

export function setUp(task: Task | null): void {
  useCoach.setState({ settingUp: task })
}

export function draftMore(tool: string | undefined): Promise<void> {
  setUp(null)
  if (tool !== undefined) openPage({ kind: 'tool', id: tool })
  return runCommand(tool === undefined ? 'draft.suite' : 'draft.tool')
}

export function openResult(runId: number): void {
  openPage({ kind: 'coach-run', id: String(runId) })
}

/** Shows the progress, on the tool's page or above the results, and then the result, unless the user has turned to something else. */
export async function start(task: Task, run: () => Promise<RunRecord>): Promise<void> {
  const besideResults = pageKind(currentPage().kind)?.isWide ? firstPage() : currentPage()
  const page = task.tool === undefined ? besideResults : { kind: 'tool', id: task.tool }
  const { dir } = useProjectStore.getState()
  useCoach.setState({ settingUp: null, running: task })
  openPage(page)
  try {
    const record = await run()
    const { id } = record
    if (useProjectStore.getState().dir !== dir) return
    if (isSamePage(currentPage(), page) && !isTyping()) openResult(id)
    else toast(`${titleOfRun(record)} has ended.`, { action: { label: 'Show the result', run: () => openResult(id) } })
  } finally {
    useCoach.setState({ running: null })
  }
}
