import { create } from 'zustand'
import { serializeError, type ErrorCode } from '#shared/errors'
import type { Tone } from './text'

const SHOWN_MS = 5000
const MOST_SHOWN = 3

interface Toast {
  message: string
  tone?: Tone
  code?: ErrorCode
  action?: { label: string; run: () => unknown }
}

export const useToasts = create<Toast[]>(() => [])

export function dismiss(shown: Toast): void {
  useToasts.setState((toasts) => toasts.filter((other) => other !== shown), true)
}

/** An error stays until it is dismissed. */
export function toast(message: string, options: Omit<Toast, 'message'> = {}): void {
  const shown = { message, ...options }
  useToasts.setState(
    (toasts) => [...toasts.filter((other) => other.message !== message), shown].slice(-MOST_SHOWN),
    true,
  )
  if (shown.tone !== 'danger') setTimeout(() => dismiss(shown), shown.action ? 2 * SHOWN_MS : SHOWN_MS)
}

/** Runs something that the user asked for, and shows its failure. */
export async function attempt(action: () => unknown): Promise<void> {
  try {
    await action()
  } catch (error) {
    const { message, code } = serializeError(error)
    toast(message, { tone: 'danger', code })
  }
}

export async function copyText(text: string): Promise<void> {
  await navigator.clipboard.writeText(text)
  toast('Copied.')
}
