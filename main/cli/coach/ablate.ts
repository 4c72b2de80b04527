import { ablationHeadline, ONE_AT_A_TIME, planAblation, type AblationReport } from '#shared/coach/ablation'
import { describeTrim, trimEdit, trimmable } from '#shared/coach/trim'
import { passagesOf } from '#shared/coach/wording'
import type { Comparison } from '#shared/compare/comparison'
import { formatInterval, formatP, points } from '#shared/compare/phrases'
import { toolNamed } from '#shared/format/project'
import { MOCK_NOTICE } from '#shared/format/settings'
import type { Tool } from '#shared/format/tool'
import { describeEstimate } from '#shared/runs/estimate'
import type { RunRecord } from '#shared/runs/record'
import { count, listNames, percent } from '#shared/text'
import { runAblation } from '../../coach/ablate'
import { runComparison } from '../../compare/compare'
import type { AblateFlags } from '../commands/coach'
import { describeComparison } from '../compare'
import { terminalControl } from '../progress'
import { EXIT, paint, plain, printJson } from '../terminal'
import { refuseMistakes, withWorkspace } from '../workspace'
import { conclude, runFields, toToolRequest } from './common'

const MARKS = { helps: ['green', '▲ helps  '], hurts: ['red', '▼ hurts  '], unclear: ['dim', '? unclear'] } as const

export function ablateCommand(dir: string, flags: AblateFlags): Promise<number> {
  return withWorkspace(dir, async (workspace) => {
    refuseMistakes(workspace)
    const request = toToolRequest(flags)
    const tool = toolNamed(workspace.project, request.tool)
    const { sentences, cases, estimate, warning } = planAblation(workspace.project, request)
    const size = `${count(sentences.length, 'sentence')}, ${count(cases.length, 'case')}.`
    console.error(estimate.requests > 0 ? `${size} ${describeEstimate(estimate)}` : size)
    if (warning) console.error(warning)
    const control = terminalControl()
    const { record, report } = await runAblation(workspace, request, control)
    control.clear()
    if (!flags.json) console.log(describeAblation(report, tool, record, flags))
    if (report.model === 'mock') console.error(MOCK_NOTICE)
    let status = conclude(record)

    let trim: { variant: string; run: number; comparison: Comparison } | null = null
    if (flags.trim && !record.stopReason && trimmable(report, flags.margin).length > 0) {
      const edit = trimEdit(workspace.project, tool, report, flags.margin)
      workspace.save([edit])
      // The cap covers both runs.
      const maxRequests = flags.maxRequests && flags.maxRequests - report.requests
      const whole = { ...record.options, variants: [edit.id], seed: report.seed, maxRequests }
      const compared = await runComparison(workspace, whole, control)
      control.clear()
      trim = { variant: edit.id, run: compared.record.id, comparison: compared.report.comparisons[0]! }
      if (!flags.json) console.log(`\nSaved variants/${plain(edit.id)}.yaml.\n${describeComparison(trim.comparison)}`)
      status = Math.max(status, conclude(compared.record), trim.comparison.verdict === 'worse' ? EXIT.failed : EXIT.ok)
    }
    if (flags.json) await printJson({ ...report, ...runFields(record), note: ONE_AT_A_TIME, trim })
    return status
  })
}

export function describeAblation(
  report: AblationReport,
  tool: Tool,
  { id }: RunRecord,
  flags: Pick<AblateFlags, 'trim' | 'margin'> = {},
): string {
  if (report.cases === 0) return plain(ablationHeadline(report))
  const passages = passagesOf(tool).flatMap(({ path, parameter }) => {
    const lines = report.sentences
      .filter((sentence) => sentence.path === path)
      .flatMap(({ verdict, text, delta, interval, p, tokens, improved, regressed }) => {
        const [colour, mark] = MARKS[verdict]
        const details = [
          `without it ${points(delta)} points (${formatInterval(interval)}), p ${formatP(p)}; about ${count(tokens, 'token')}`,
          ...(regressed.length > 0 ? [`worse without it: ${listNames(regressed, 4)}`] : []),
          ...(improved.length > 0 ? [`better without it: ${listNames(improved, 4)}`] : []),
        ]
        return [
          `  ${paint(colour, mark)}  ${plain(text.replace(/\s+/g, ' '))}`,
          ...details.map((line) => `${' '.repeat(13)}${paint('dim', line)}`),
        ]
      })
    return lines.length > 0 ? ['', paint('cyan', parameter ?? 'Description'), ...lines] : []
  })
  const canTrim = !flags.trim && trimmable(report, flags.margin).length > 0
  const footer = `Run ${id}: ${count(report.cases, 'case')}, ${percent(report.baseRate)} passed as written; ${count(report.requests, 'request')}.`
  return [
    paint('bold', ablationHeadline(report)),
    ...passages,
    '',
    ONE_AT_A_TIME,
    describeTrim(report, flags.margin) + (canTrim ? ' --trim saves that variant and compares it as a whole.' : ''),
    paint('dim', footer),
  ].join('\n')
}
