import { once } from 'node:events'
import { styleText } from 'node:util'
import { UserError } from '#shared/errors'
import { toJson } from '#shared/json-text'
import { escapeCharacter } from '#shared/text'
import type { Outcome } from '../engine/run-result'

export const EXIT = { passed: 0, failed: 1, usage: 2, incomplete: 3 } as const

export function exitStatusOf(outcome: Outcome): number {
  if (outcome === 'nothing-judged') throw new UserError('There was nothing to judge: every trial was skipped.')
  return EXIT[outcome]
}

/** Shows control characters as escapes, so that text from a file or a model cannot drive the terminal. */
export function plain(text: string): string {
  return text.replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, escapeCharacter)
}

/** Safe text, in colour where standard output is a terminal that has any. */
export function paint(style: 'red' | 'green' | 'yellow' | 'cyan' | 'dim' | 'bold', text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, plain(text)) : plain(text)
}

let isWritten = false

export function hasWritten(): boolean {
  return isWritten
}

/** Waits for a slow reader, so that long output is not held in memory. */
export async function write(text: string): Promise<void> {
  isWritten = true
  if (!process.stdout.write(text) && process.stdout.writable) await once(process.stdout, 'drain').catch(() => {})
}

export function printJson(value: unknown): Promise<void> {
  return write(`${plain(toJson(value, 2))}\n`)
}
