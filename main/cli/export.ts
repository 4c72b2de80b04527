import {
  FILE_STATES,
  isInTheWay,
  remarksOn,
  type ExportOptions,
  type ExportSummary,
  type FolderReport,
  type ToolReport,
} from '#shared/api/export'
import { UserError } from '#shared/errors'
import { formatPath } from '#shared/json'
import { count, quote } from '#shared/text'
import { Engine } from '../engine/engine'
import { EXIT, plain, write } from './terminal'

export interface ExportFlags extends Omit<ExportOptions, 'tools'> {
  tool?: string[]
  out?: string
  check?: boolean
  force?: boolean
}

const MOST_LINES = 40

export async function exportCommand(
  engine: Engine,
  { tool, out, check, force, ...rest }: ExportFlags,
): Promise<number> {
  const options = { ...rest, tools: tool }
  if (out === undefined) {
    if (check) throw new UserError('Name the export’s folder with --out.')
    const bundle = await engine.exports.definitions(options)
    for (const line of summaryLines(bundle)) console.error(plain(line))
    await write(plain(bundle.files[0]!.text))
    return EXIT.passed
  }
  const plan = await engine.exports.plan(options, out)
  if (check) return reportDrift(plan.report)
  const { isSaved, files } = plan.save(force)
  if (!isSaved) {
    throw new UserError(
      [
        `Nothing was written, since files in ${plan.dir} are in the way.`,
        ...fileLines(files.filter(isInTheWay)),
        'Move them, or overwrite them with --force.',
      ].join('\n'),
    )
  }
  const { tools, packages } = plan.summary
  const changed = files.filter(({ state }) => state !== 'current').length
  await print([
    ...summaryLines(plan.summary),
    `Exported ${count(tools.length, 'tool')} to ${plan.dir}: ${count(changed, 'file')} changed.`,
    ...(packages.length > 0 ? [`The code needs ${packages.join(', ')}.`] : []),
  ])
  return EXIT.passed
}

async function reportDrift({ dir, files }: FolderReport): Promise<number> {
  const drifted = files.filter(({ state }) => state !== 'current')
  await print(
    drifted.length > 0 ? [`${dir} has drifted from the project.`, ...fileLines(drifted)] : [`${dir} is up to date.`],
  )
  return drifted.length > 0 ? EXIT.failed : EXIT.passed
}

function print(lines: string[]): Promise<void> {
  return write(`${plain(lines.join('\n'))}\n`)
}

function shortened(lines: string[]): string[] {
  return lines.length > MOST_LINES ? [...lines.slice(0, MOST_LINES), `  and ${lines.length - MOST_LINES} more`] : lines
}

function fileLines(files: FolderReport['files']): string[] {
  return shortened(files.map(({ path, state }) => `  ${path} ${FILE_STATES[state]}`))
}

/** Changes are all shown, since they are what was not tested. Notes on a large project are cut short. */
function summaryLines({ tools, notes }: ExportSummary): string[] {
  const remarks = tools.flatMap((tool) => remarksOn(tool).map((note) => `${tool.id}: ${note}`))
  return [...tools.flatMap(changeLines), ...shortened(remarks), ...notes]
}

function changeLines({ id, changes }: ToolReport): string[] {
  const lines = changes.map(({ path, tested, exported }) => {
    if (tested === undefined) return `  + ${formatPath(path)}: ${quote(exported)}`
    return exported === undefined
      ? `  - ${formatPath(path)}: ${quote(tested)}`
      : `  ~ ${formatPath(path)}: ${quote(tested)} becomes ${quote(exported)}`
  })
  return lines.length > 0 ? [`${id} differs from what was tested:`, ...lines] : []
}
