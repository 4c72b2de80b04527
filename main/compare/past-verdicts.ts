import type { PastComparison } from '#shared/api/compare'
import { effectsIn, type AblationReport } from '#shared/coach/ablation'
import { DESCRIPTION_PATH } from '#shared/coach/wording'
import type { CompareReport } from '#shared/compare/report'
import type { Project } from '#shared/format/project'
import { definitionOf } from '#shared/format/tool'
import { BASE_VARIANT } from '#shared/format/variant'
import { jsonEqual, own } from '#shared/json'
import { hasSameBase, namesOfWording } from '#shared/variants/same-wording'
import type { History } from '../history/history'

const MOST_LISTED = 5
/** Each run costs the reading of its whole project. */
const MOST_SEARCHED = 30

/** The comparisons of a variant's present wording under any name, and those of its name. The newest come first. */
export function pastComparisons(history: History, project: Project, name: string): PastComparison[] {
  const variant = own(project.variants, name) ?? {}
  const runs = history.runs().filter(({ kind }) => kind === 'compare')
  const found: PastComparison[] = []
  for (const [index, { id, options }] of runs.entries()) {
    if (found.length === MOST_LISTED) break
    const isNamed = options.variants.includes(name)
    const report = isNamed || index < MOST_SEARCHED ? history.report<CompareReport>(id) : null
    if (!report) continue
    const then = history.snapshot(id).project
    const names = namesOfWording(then, project, variant)
    const measuredAs = names.includes(name) ? name : names.find((other) => other !== BASE_VARIANT)
    const comparisons = report.comparisons.filter((each) => each.base === BASE_VARIANT && each.variant === measuredAs)
    if (comparisons.length > 0 && hasSameBase(then, project))
      found.push({ runId: id, comparisons: comparisons.map((comparison) => ({ ...comparison, variant: name })) })
    else if (comparisons.length > 0 || isNamed)
      found.push({ runId: id, comparisons: [], changed: comparisons.length > 0 ? 'base' : 'variant' })
  }
  return found
}

/** The newest ablation of a tool that was made with the project worded as it is now. */
export function lastAblation(
  history: History,
  project: Project,
  toolId: string,
): { runId: number; report: AblationReport } | null {
  const tool = own(project.tools, toolId)
  const runs = history.runs().filter(({ kind, status }) => kind === 'ablate' && status === 'finished')
  for (const { id } of tool ? runs : []) {
    const report = history.report<AblationReport>(id)
    if (!report?.cases || effectsIn(report, DESCRIPTION_PATH, tool!.description ?? '').length === 0) continue
    const then = history.snapshot(id).project
    const isSameTool = jsonEqual(definitionOf(report.tool, then.tools[report.tool]!), definitionOf(toolId, tool!))
    if (isSameTool && hasSameBase(then, project)) return { runId: id, report }
  }
  return null
}
