import type { Applied, ApplyPlan, LeftField } from '#shared/api/apply'
import { fieldName } from '#shared/sources/fields'
import { count } from '#shared/text'
import type { Engine } from '../engine/engine'
import { withProgress } from './progress'
import { linesOf } from './sync'
import { EXIT, paint, plain, printJson, write } from './terminal'

type ApplyFlags = { variant?: string; tool?: string[]; dryRun?: boolean; undo?: boolean; json?: boolean }

const PATCH_COLOURS = { '+': 'green', '-': 'red', '@': 'cyan' } as const

export function applyCommand({ apply }: Engine, { variant, tool, dryRun, undo, json }: ApplyFlags): Promise<number> {
  return withProgress(async ({ signal }) => {
    if (undo) {
      const undone = await apply.undo()
      await (json ? printJson({ version: 1, undone }) : write(plain(`Put back ${describe(undone)}.\n`)))
      return EXIT.passed
    }
    const plan = await apply.plan({ variant, tools: tool }, signal)
    const { root, written, left, patch } = plan
    const applied = dryRun || written.length === 0 ? undefined : await apply.write(plan.id, signal)
    if (json) await printJson({ version: 1, applied: applied !== undefined, root, written, left, patch })
    else {
      // A patch that is piped must keep every byte, carriage returns too.
      await write(dryRun && !process.stdout.isTTY ? patch : coloured(patch))
      const notes = `${[...left.map(leftBlock), summaryOf(plan, applied)].join('\n\n')}\n`
      if (dryRun) process.stderr.write(notes)
      else await write(patch ? `\n${notes}` : notes)
    }
    return left.length > 0 ? EXIT.failed : EXIT.passed
  })
}

function coloured(patch: string): string {
  const styleOf = (line: string): Parameters<typeof paint>[0] =>
    PATCH_COLOURS[line[0] as keyof typeof PATCH_COLOURS] ?? 'dim'
  return patch.replaceAll('\r\n', '\n').replace(/[^\n]+/g, (line) => paint(styleOf(line), line))
}

function leftBlock({ file, line, tool, path, message, before, after }: LeftField): string {
  const title = [file && `${file}:${line}`, tool, fieldName(path)].filter(Boolean).join(': ')
  return [
    paint('bold', title),
    paint('yellow', `  ${message}`),
    ...linesOf('red', '-', before),
    ...linesOf('green', '+', after),
  ].join('\n')
}

function describe({ descriptions, files }: Applied): string {
  return `${count(descriptions, 'description')} in ${count(files.length, 'file')}`
}

function summaryOf({ written, left, diffs, root }: ApplyPlan, applied: Applied | undefined): string {
  const done = applied
    ? `Wrote ${describe(applied)}, and read the source again: it is as intended. To take it back, run \`callsheet apply --undo\`.`
    : written.length > 0
      ? `Would write ${count(written.length, 'description')} in ${count(diffs.length, 'file')}. The paths start from ${root}.`
      : left.length > 0
        ? 'Nothing was written.'
        : 'There is nothing to apply: the source has this wording.'
  return plain(
    left.length > 0
      ? `${done}\n${count(left.length, 'change')} above ${left.length === 1 ? 'is' : 'are'} for you to make.`
      : done,
  )
}
