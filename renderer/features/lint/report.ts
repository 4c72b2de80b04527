import { useEffect } from 'react'
import { create } from 'zustand'
import { useShallow } from 'zustand/react/shallow'
import { messageOf } from '#shared/errors'
import type { Project } from '#shared/format/project'
import { own } from '#shared/json'
import { isTurnedOff, type Finding } from '#shared/lint/finding'
import { lintDefinitions } from '#shared/lint/linter'
import { SEVERITIES, type Severity } from '#shared/lint/rules'
import { entryOf, memoize } from '#shared/maps'
import { useApp } from '../../state/app'
import { call } from '../../state/engine'
import { onProjectSwitch, useProject, useSettledProject } from '../../state/project'
import { useSaving } from '../../state/saving'

interface EngineFindings {
  findings: Finding[]
  /** The tools as they were when the engine was asked. */
  tools: Project['tools']
  error?: string
}

interface Report {
  /** Those that are not turned off, the gravest first. */
  findings: Finding[]
  /** Mistakes in files count as errors. */
  totals: Record<Severity, number>
  /** Why some findings may be missing. */
  error?: string
}

const useEngineFindings = create<EngineFindings>(() => ({ findings: [], tools: {} }))
onProjectSwitch(() => useEngineFindings.setState({ findings: [], tools: {} }, true))

/** Asks the engine for its share of the findings after each save and each run. */
export function EngineLint(): null {
  const project = useProject((project) => project)
  const isSaved = useSaving((state) => state.isSaved)
  const isRunning = useApp((state) => state.job !== null)
  useEffect(() => {
    if (!isSaved) return
    let isCurrent = true
    void call('lint.engineFindings', {})
      .then(
        (findings) => ({ findings }),
        (error: unknown) => ({ findings: [], error: messageOf(error) }),
      )
      .then((answer) => isCurrent && useEngineFindings.setState({ ...answer, tools: project.tools }, true))
    return () => void (isCurrent = false)
  }, [project, isSaved, isRunning])
  return null
}

let last: { project: Project; engine: EngineFindings; report: Report } | undefined

function reportOf(project: Project, engine: EngineFindings): Report {
  if (last?.project === project && last.engine === engine) return last.report
  // A fix that was made for an earlier schema could land in the wrong place.
  const fromEngine = engine.findings.map((finding) =>
    finding.fix && own(engine.tools, finding.tool!)?.parameters !== own(project.tools, finding.tool!)?.parameters
      ? { ...finding, fix: undefined }
      : finding,
  )
  const all = [...lintDefinitions(project), ...fromEngine].filter((finding) => !isTurnedOff(project, finding))
  const [errors = [], warnings = [], hints = []] = SEVERITIES.map((wanted) =>
    all.filter(({ severity }) => severity === wanted),
  )
  const totals = { error: errors.length + project.problems.length, warning: warnings.length, hint: hints.length }
  last = { project, engine, report: { findings: [...errors, ...warnings, ...hints], totals, error: engine.error } }
  return last.report
}

export function useReport(): Report {
  return reportOf(
    useSettledProject((project) => project),
    useEngineFindings(),
  )
}

const findingsByTool = memoize(({ findings }: Report) => {
  const byTool = new Map<string | undefined, Finding[]>()
  for (const finding of findings) if (finding.case === undefined) entryOf(byTool, finding.tool, () => []).push(finding)
  return byTool
})

/** The findings in a tool's own file whose path starts with one of these keys. */
export function useToolFindings(id: string, ...keys: (string | undefined)[]): Finding[] {
  // The list keeps its identity while its findings do, so that markers are not drawn again.
  const pick = useShallow((report: Report) =>
    (findingsByTool(report).get(id) ?? []).filter(({ path }) => keys.some((key) => key === path[0])),
  )
  return pick(useReport())
}
