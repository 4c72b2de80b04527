import { useEffect } from 'react'
import { create } from 'zustand'
import { useShallow } from 'zustand/react/shallow'
import { messageOf } from '#shared/errors'
import type { Project } from '#shared/format/project'
import { own } from '#shared/json'
import type { Finding } from '#shared/lint/finding'
import { lintReport, type EngineFindings, type LintReport } from '#shared/lint/report'
import { SEVERITIES } from '#shared/lint/rules'
import { entryOf, memoize } from '#shared/maps'
import { useApp } from '../../state/app'
import { call } from '../../state/engine'
import { onProjectSwitch, useProject, useSettledProject } from '../../state/project'
import { useSaving } from '../../state/saving'

interface Answer extends EngineFindings {
  /** The tools as they were when the engine was asked. */
  tools: Project['tools']
  /** Why some findings may be missing. */
  error?: string
}

type Report = LintReport & Pick<Answer, 'error'>

const NO_ANSWER: Answer = { findings: [], mistakes: [], tools: {} }

const useEngineFindings = create<Answer>(() => NO_ANSWER)
onProjectSwitch(() => useEngineFindings.setState(NO_ANSWER, true))

/** Asks the engine for its share of the findings after each save and each run. */
export function EngineLint(): null {
  const project = useProject((project) => project)
  const isSaved = useSaving((state) => state.isSaved)
  const isRunning = useApp((state) => state.job !== null)
  useEffect(() => {
    if (!isSaved) return
    let isCurrent = true
    void call('lint.engineFindings', {})
      .catch((error: unknown) => ({ ...NO_ANSWER, error: messageOf(error) }))
      .then((answer) => isCurrent && useEngineFindings.setState({ ...answer, tools: project.tools }, true))
    return () => void (isCurrent = false)
  }, [project, isSaved, isRunning])
  return null
}

let last: { project: Project; engine: Answer; report: Report } | undefined

function reportOf(project: Project, engine: Answer): Report {
  if (last?.project === project && last.engine === engine) return last.report
  // A fix that was made for an earlier schema could land in the wrong place.
  const fromEngine = engine.findings.map((finding) =>
    finding.fix && own(engine.tools, finding.tool!)?.parameters !== own(project.tools, finding.tool!)?.parameters
      ? { ...finding, fix: undefined }
      : finding,
  )
  last = {
    project,
    engine,
    report: { ...lintReport(project, { ...engine, findings: fromEngine }), error: engine.error },
  }
  last.report.findings.sort((left, right) => SEVERITIES.indexOf(left.severity) - SEVERITIES.indexOf(right.severity))
  return last.report
}

/** The gravest findings come first. */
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
