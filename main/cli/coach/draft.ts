import { DRAFT_KINDS } from '#shared/coach/defaults'
import { describeExpectation, DRAFT_TITLES, draftHeadline, type DraftReport } from '#shared/coach/drafts'
import { Engine } from '../../engine/engine'
import type { DraftFlags } from '../commands/coach'
import { withProgress } from '../progress'
import { paint, plain, printJson } from '../terminal'
import { conclude, runFields } from './common'

export async function draftCommand(
  engine: Engine,
  { tool, model, kind: kinds, count, json }: DraftFlags,
): Promise<number> {
  const { record, report } = await withProgress((control) => engine.coach.draft({ tool, model, kinds, count }, control))
  if (json) await printJson({ ...report, ...runFields(record) })
  else console.log(describeDrafts(report))
  if (report.drafts.length > 0) {
    console.error(
      `\nNothing was added. Read them, then run \`callsheet accept --run ${record.id}\` in the project, with \`--draft ID...\` to take only some.`,
    )
  }
  return conclude(record)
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
