import type { SyncReport, SyncRequest } from '#shared/api/sources'
import { UserError } from '#shared/errors'
import type { FieldChange } from '#shared/format/link'
import type { Json } from '#shared/json'
import { fieldName, fieldText } from '#shared/sources/fields'
import { count } from '#shared/text'
import { Engine } from '../engine/engine'
import { EXIT, paint, plain, printJson, write } from './terminal'

export interface SyncFlags extends Omit<SyncRequest, 'tools' | 'renamed'> {
  tool?: string[]
  renamed?: string[]
  json?: boolean
}

export async function syncCommand(
  { sources }: Engine,
  { tool, renamed = [], json, ...flags }: SyncFlags,
): Promise<number> {
  if (tool && !flags.keep) throw new UserError('--tool goes with --keep.')
  const report = await sources.sync({ ...flags, tools: tool, renamed: Object.fromEntries(renamed.map(parseRename)) })
  if (json) await printJson({ version: 1, saved: !flags.check, ...report })
  else await write(`${[...blocksOf(report), summaryOf(report, flags.check)].join('\n\n')}\n`)
  if (report.failures.length > 0) return EXIT.usage
  if (flags.check) return report.isInStep ? EXIT.passed : EXIT.failed
  return report.conflicts.length > 0 ? EXIT.usage : EXIT.passed
}

function parseRename(text: string): [string, string] {
  const [, id, name] = /^([^=]+)=(.+)$/s.exec(text) ?? []
  if (!id || !name) throw new UserError(`--renamed takes ID=NAME, not \`${text}\`.`)
  return [id, name]
}

function blocksOf({ merged, edited, conflicts, added, removed, failures, offers, newIds }: SyncReport): string[] {
  const field = ({ tool, path }: FieldChange, state: string, ...sides: string[][]): string =>
    [paint('bold', `${tool}: ${fieldName(path)}, ${state}`), ...sides.flat()].join('\n')
  const hint = (text: string): string => paint('dim', `  ${text}`)
  const list = (lines: string[], advice: string): string[] =>
    lines.length > 0 ? [[...lines.map(plain), hint(advice)].join('\n')] : []
  const ours = (value: Json | undefined): string[] => linesOf('green', '+', value)
  const theirs = (value: Json | undefined): string[] => linesOf('red', '-', value)
  return [
    ...merged.map((change) => field(change, 'changed in the source', theirs(change.base), ours(change.source))),
    ...Object.entries(newIds).map(([id, newId]) =>
      plain(`\`${id}\` is renamed to \`${newId}\`, and its cases follow.`),
    ),
    ...edited.map((change) =>
      field(change, 'edited here and not shipped yet', theirs(change.source), ours(change.here)),
    ),
    ...conflicts.map((change) =>
      field(
        change,
        'conflict: changed on both sides',
        linesOf('dim', '  before:', change.base),
        linesOf('cyan', '  here:  ', change.here ?? '(nothing)'),
        linesOf('yellow', '  source:', change.source ?? '(nothing)'),
        [hint('Choose with --keep here or --keep source.')],
      ),
    ),
    ...list(
      added.map(({ file, shipped }) => `\`${shipped.name}\` is new in ${file}.`),
      'Bring it in with --add, or pass over it with --leave-out.',
    ),
    ...list(
      removed.map((id) => `\`${id}\` was removed from the source.`),
      'Nothing runs until you choose --delete ID, --unlink ID or --renamed ID=NAME.',
    ),
    ...list(
      offers.map(({ tool, file }) => `\`${tool}\` runs from ${file}, but its definition is not linked to it.`),
      'Link it with --link.',
    ),
    ...failures.map(
      ({ linkId, file, message }) =>
        `${paint('red', `${file} cannot be read. ${message}`)}\n${hint(`If it has moved, change \`from\` in links/${linkId}.yaml. To end the link, delete that file.`)}`,
    ),
  ]
}

export function linesOf(style: Parameters<typeof paint>[0], mark: string, value: Json | undefined): string[] {
  const text = fieldText(value)
  return text === '' ? [] : text.split('\n').map((line) => paint(style, `${mark} ${line}`))
}

function summaryOf(
  { linked, isInStep, merged, conflicts, offers, failures }: SyncReport,
  check: boolean | undefined,
): string {
  if (linked + offers.length === 0) return 'No tool is linked. Link some with `callsheet import --from PATH`.'
  const done = !check && merged.length > 0 ? `Merged ${count(merged.length, 'change')}. ` : ''
  if (isInStep) return `${done}Same as the source: ${count(linked, 'linked tool')}.`
  if (conflicts.length > 0) return `${done}${count(conflicts.length, 'conflict')} to settle.`
  if (failures.length > 0) return `${done}${count(failures.length, 'source')} could not be read.`
  return `${done}The project and its source ${check ? '' : 'still '}differ.`
}
