import { Highlighter, Sparkles, Square, type LucideIcon } from 'lucide-react'
import { useMemo, type ReactElement, type ReactNode } from 'react'
import type { CaseResult } from '#shared/api/runs'
import { casesExpecting } from '#shared/format/project'
import { count } from '#shared/text'
import type { ToolProps } from '../../app/feature'
import { useApp } from '../../state/app'
import { call } from '../../state/engine'
import { useProject } from '../../state/project'
import { useModels, useResults } from '../../state/results'
import { Button } from '../../ui/button'
import { setUp, useCoach, type Task } from './actions'

export const ICONS: Record<Task['kind'], LucideIcon> = { ablate: Highlighter, improve: Sparkles }

export function ToolActions({ id: tool }: ToolProps): ReactElement {
  const isRunning = useCoach((state) => state.running?.tool === tool)
  const failing = useFailingCases(tool)
  if (isRunning) return <TaskProgress />
  const button = (kind: Task['kind'], label: string, title: string): ReactElement => (
    <Button isSmall icon={ICONS[kind]} title={title} onClick={() => setUp({ kind, tool })}>
      {label}
    </Button>
  )
  const improve = failing > 0 ? `Improve: ${count(failing, 'case fails', 'cases fail')}` : 'Improve'
  return (
    <>
      {button('improve', improve, 'Find a wording that fails less, and judge it on held-out cases')}
      {button('ablate', 'Ablate', 'Find which sentences earn their tokens')}
    </>
  )
}

/** How many of the cases that expect the tool fail under its present wording, on a model in use. */
function useFailingCases(tool: string): number {
  const suites = useProject((project) => project.suites)
  const own = useMemo(() => casesExpecting({ suites }, tool).filter((testCase) => !testCase.call), [suites, tool])
  const models = useModels()
  const isFailing = (result?: CaseResult): boolean => result?.status === 'fail' && !result.isStale
  return useResults(
    ({ byModel }) => own.filter(({ id }) => models.some((model) => isFailing(byModel.get(model)?.get(id)))).length,
  )
}

/** A task on all tools has no tool's page to show on, so it shows above the results. */
export function ProjectTaskProgress(): ReactNode {
  return useCoach(({ running }) => running !== null && running.tool === undefined) && <TaskProgress />
}

export function TaskProgress(): ReactElement {
  const job = useApp((state) => state.job)
  const { done, planned, stage, notice } = job?.progress ?? {}
  return (
    <div className="card row coach-progress">
      <div className="stack tight grow">
        <p role="status">
          {stage ?? job?.title ?? 'Starting'}… <span className="muted">{notice}</span>
        </p>
        <progress aria-label="Progress" value={done} max={planned} />
      </div>
      <Button icon={Square} onClick={() => call('job.stop', {})}>
        Stop
      </Button>
    </div>
  )
}
