import { DRAFT_KINDS } from '#shared/coach/defaults'
import { describeExpectation, DRAFT_TITLES, draftHeadline, type DraftReport } from '#shared/coach/drafts'
import type { DraftFlags } from '../commands/coach'
import { terminalControl } from '../progress'
import { paint, plain, printJson } from '../terminal'
import { withEngine } from '../with-engine'
import { conclude, runFields } from './common'

export function draftCommand(dir: string, { tool, model, kind: kinds, count, json }: DraftFlags): Promise<number> {
  return withEngine(dir, async (engine) => {
    const control = terminalControl()
    const { record, report } = await engine.coach.draft({ tool, model, kinds, count }, control)
    control.clear()
    if (json) await printJson({ ...report, ...runFields(record) })
    else console.log(describeDrafts(report))
    if (report.drafts.length > 0) {
      console.error(
        `\nNothing was added. Read them, then run \`callsheet accept --run ${record.id}\` in the project, with \`--draft ID...\` to take only some.`,
      )
    }
    return conclude(record)
  })
}

export function describeDrafts(report: DraftReport): string {
  const sections = DRAFT_KINDS.flatMap((kind) => {
    const drafts = report.drafts
      .filter((draft) => draft.kind === kind)
      .flatMap(({ case: testCase, doubt }) => [
        `  ${paint('bold', testCase.id)}  ${plain(testCase.input!)}  ${paint('dim', describeExpectation(testCase))}`,
        ...(doubt ? [`    ${paint('yellow', doubt)}`] : []),
      ])
    const refusals = report.refusals
      .filter((refusal) => refusal.kind === kind)
      .map(({ input, reason }) => paint('dim', input === undefined ? `  ${reason}` : `  Left out: ${input}  ${reason}`))
    return drafts.length + refusals.length > 0
      ? ['', paint('cyan', DRAFT_TITLES[kind].title), ...drafts, ...refusals]
      : []
  })
  return [paint('bold', draftHeadline(report)), ...sections].join('\n')
}
