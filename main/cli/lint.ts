import { toPointer } from '#shared/json'
import { reasonOf, type Severity } from '#shared/lint/rules'
import { estimateTools } from '#shared/lint/tokens'
import { sum } from '#shared/numbers'
import { count, formatNumber } from '#shared/text'
import { History } from '../history/history'
import { fixProject, lintProject } from '../lint/lint'
import { locator, type Location } from '../lint/locate'
import { brokenVariantSchemas } from '../project/broken-schema'
import { ProjectFolder } from '../project/folder'
import { EXIT, paint, plain, printJson, write } from './terminal'

export interface LintFlags {
  tokens?: boolean
  fix?: boolean
  hints: boolean
  json?: boolean
}

/** A finding, or a mistake in a file, as it is printed. */
interface Entry extends Location {
  severity: Severity
  rule: string
  message: string
  reason: string
  fix?: string
}

const COLOURS = { error: 'red', warning: 'yellow', hint: 'cyan' } as const
const MISTAKE = {
  severity: 'error',
  rule: 'file',
  reason: 'A project with a mistake in a file cannot be run.',
} as const

export async function lintCommand(dir: string, flags: LintFlags): Promise<void> {
  if (flags.fix) await fix(dir)
  // Not a workspace, which would load all that runs tools.
  const folder = new ProjectFolder(dir)
  const entries = readEntries(folder).filter(({ severity }) => flags.hints || severity !== 'hint')
  const total = (severity: Severity): number => entries.filter((entry) => entry.severity === severity).length
  const summary = { errors: total('error'), warnings: total('warning'), hints: total('hint') }
  const tools = flags.tokens ? await estimateTools(folder.project.tools) : undefined
  const tokens = tools && { estimate: true, total: sum(Object.values(tools)), tools }
  process.exitCode = summary.errors > 0 ? EXIT.failed : EXIT.ok
  if (flags.json) return printJson({ version: 1, summary, findings: entries, tokens })

  await write(formatEntries(entries))
  if (tokens) await write(formatTokens(tokens.tools, tokens.total))
  const counts = [count(summary.errors, 'error'), count(summary.warnings, 'warning')]
  if (flags.hints) counts.push(count(summary.hints, 'hint'))
  const fixable = entries.filter((entry) => entry.fix).length
  await write(`${counts.join(', ')}.${fixable > 0 ? ` --fix mends ${fixable}.` : ''}\n`)
}

async function fix(dir: string): Promise<void> {
  const { withWorkspace } = await import('./workspace')
  await withWorkspace(dir, (workspace) => {
    const { edits, fixed } = fixProject(workspace.project)
    workspace.save(edits)
    console.error(`Applied ${count(fixed, 'fix', 'fixes')} to ${count(edits.length, 'tool')}.`)
  })
}

function readEntries({ dir, project, files }: ProjectFolder): Entry[] {
  const history = new History(dir)
  try {
    const locate = locator(files)
    const findings = lintProject(project, history).map((finding) => ({
      ...locate(finding),
      ...finding,
      path: toPointer(finding.path),
      reason: reasonOf(finding.rule),
      fix: finding.fix?.title,
    }))
    const mistakes = [...project.problems, ...brokenVariantSchemas(project, files)]
    return [...mistakes.map((problem) => ({ ...problem, ...MISTAKE })), ...findings].sort((left, right) =>
      left.file < right.file ? -1 : left.file > right.file ? 1 : left.line - right.line,
    )
  } finally {
    history.close()
  }
}

/** A rule's reason is given with its first finding only. */
function formatEntries(entries: Entry[]): string {
  const explained = new Set<string>()
  const lines = entries.flatMap(({ file, line, severity, rule, message, reason, fix }, index) => {
    const notes = [...(explained.has(rule) ? [] : [reason]), ...(fix ? [`Quick fix: ${fix}.`] : [])]
    explained.add(rule)
    return [
      `${paint('bold', `${file}:${line}`)}: ${paint(COLOURS[severity], severity)}: ${plain(message)} ${paint('dim', `[${rule}]`)}`,
      ...notes.map((note) => `    ${paint('dim', note)}`),
      ...(entries[index + 1]?.file === file ? [] : ['']),
    ]
  })
  return lines.map((line) => `${line}\n`).join('')
}

function formatTokens(tools: Record<string, number>, total: number): string {
  const rows = [...Object.entries(tools).sort(([, left], [, right]) => right - left), ['in all', total] as const]
  const lines = rows.map(([name, tokens]) => `${formatNumber(tokens).padStart(9)}  ${plain(name)}\n`)
  return `${paint('bold', 'Tokens')} (an offline estimate)\n${lines.join('')}\n`
}
