import { diffLines } from 'diff'
import { describeSubject, excerptOf, type FieldChange, type Flip } from '#shared/history/changes'
import { columnLabel } from '#shared/history/column'
import { describeFlips } from '#shared/history/phrases'
import { Engine } from '../engine/engine'
import { EXIT, paint, plain, printJson } from './terminal'

export type DiffFlags = { from?: number; to?: number; model?: string; variant?: string; json?: boolean }

export async function diffCommand({ history }: Engine, { from, to, model, variant, json }: DiffFlags): Promise<number> {
  const diff = await history.diff({ runId: from, model, variant }, { runId: to, model, variant })
  const flipLine =
    (mark: string) =>
    ({ before, after }: Flip): string =>
      `${mark} ${after.case}  ${before.cause ?? 'passed'} → ${after.cause ?? 'passed'}`
  if (json) await printJson({ version: 1, ...diff })
  else {
    const title = `Run ${diff.before.record.id} (${columnLabel(diff.before)}) → run ${diff.after.record.id} (${columnLabel(diff.after)})`
    const lines = [
      paint('bold', title),
      plain(describeFlips(diff)),
      ...diff.fixed.map(flipLine('✓')).map((line) => paint('green', line)),
      ...diff.broken.map(flipLine('✗')).map((line) => paint('red', line)),
      ...(diff.changes.length > 0 ? diff.changes.flatMap(changeLines) : ['\nThe definitions are the same.']),
    ]
    console.log(lines.join('\n'))
  }
  return diff.broken.length > 0 ? EXIT.failed : EXIT.passed
}

function changeLines(change: FieldChange): string[] {
  const parts = diffLines(...excerptOf(change), { ignoreNewlineAtEof: true })
  const lines = parts.flatMap(({ added, removed, value }) =>
    value
      .replace(/\n$/, '')
      .split('\n')
      .map((line) =>
        added ? paint('green', `+ ${line}`) : removed ? paint('red', `- ${line}`) : paint('dim', `  ${line}`),
      ),
  )
  return [paint('bold', `\n${describeSubject(change)}: ${change.field}`), ...lines]
}
