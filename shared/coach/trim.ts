import { UserError } from '../errors'
import { toolNamed, type Project } from '../format/project'
import type { Tool } from '../format/tool'
import { sum } from '../numbers'
import { count } from '../text'
import { wordingWithout, type AblationReport, type SentenceEffect } from './ablation'
import { DEFAULT_MARGIN } from './defaults'
import { hasSameWording, newVariantEdit, variantWith, type VariantEdit } from './wording'

/** The sentences whose interval rules out a real loss. Unclear alone is not enough: it may mean too few cases. */
export function trimmable({ sentences }: AblationReport, margin = DEFAULT_MARGIN): SentenceEffect[] {
  return sentences.filter(
    ({ verdict, possibleLoss }) => verdict === 'hurts' || (verdict === 'unclear' && possibleLoss < margin / 100),
  )
}

export function describeTrim(report: AblationReport, margin = DEFAULT_MARGIN): string {
  const sentences = trimmable(report, margin)
  const loss = `a loss of ${count(margin, 'point')}`
  if (report.wroteWithoutReset) return 'Nothing to trim: without a `reset`, these trials are no evidence.'
  if (sentences.length === 0)
    return `Nothing to trim: no sentence has an interval that rules out ${loss}. Unclear is not useless, and more cases narrow the intervals.`
  const tokens = count(sum(sentences.map((sentence) => sentence.tokens)), 'token')
  return `${count(sentences.length, 'sentence')} can go, and about ${tokens} a request: the evidence rules out ${loss} for each.`
}

/** `measured` is the tool as the ablation saw it. */
export function trimEdit(
  project: Project,
  measured: Tool,
  report: AblationReport,
  margin = DEFAULT_MARGIN,
): VariantEdit {
  const tool = toolNamed(project, report.tool)
  if (!hasSameWording(tool, measured))
    throw new UserError(`The wording of \`${report.tool}\` has changed since it was measured. Ablate it again.`)
  const sentences = trimmable(report, margin)
  if (sentences.length === 0) throw new UserError(describeTrim(report, margin))
  const variant = variantWith(report.tool, tool, wordingWithout(tool, sentences))
  return newVariantEdit(project, `${report.tool}-trimmed`, variant)
}
