import type { Finding, LintDocument, LintOptions } from '#shared/api/library.d'
import { describeFixes } from '#shared/lint/finding'
import { count, formatNumber } from '#shared/text'
import { Engine } from '../engine/engine'
import { EXIT, paint, plain, printJson, write } from './terminal'

export interface LintFlags extends LintOptions {
  fix?: boolean
  json?: boolean
}

const COLOURS = { error: 'red', warning: 'yellow', hint: 'cyan' } as const

export async function lintCommand({ lint }: Engine, flags: LintFlags): Promise<number> {
  if (flags.fix) console.error(describeFixes(await lint.fix()))
  const document = await lint.report(flags)
  await (flags.json ? printJson(document) : printLint(document, flags))
  return document.summary.errors > 0 ? EXIT.failed : EXIT.passed
}

async function printLint({ summary, findings, tokens }: LintDocument, flags: LintFlags): Promise<void> {
  await write(formatEntries(findings))
  if (tokens) await write(formatTokens(tokens.tools, tokens.total))
  const counts = [count(summary.errors, 'error'), count(summary.warnings, 'warning')]
  if (flags.hints) counts.push(count(summary.hints, 'hint'))
  const fixable = findings.filter((entry) => entry.fix).length
  await write(`${counts.join(', ')}.${fixable > 0 ? ` --fix mends ${fixable}.` : ''}\n`)
}

/** A rule's reason is given with its first finding only. */
function formatEntries(entries: Finding[]): string {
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
