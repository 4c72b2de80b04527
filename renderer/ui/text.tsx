import './display.css'
import { Check, type LucideIcon } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'

export type Tone = 'neutral' | 'accent' | 'success' | 'danger' | 'warning'

/** How a state is drawn. */
export type Look = { icon: LucideIcon; tone: Tone }

export const IS_MAC = navigator.userAgent.includes('Mac')

/** A sentence from the engine, with its `code spans` drawn as code. All else stays text. */
export function Prose({ text }: { text: string }): ReactElement {
  const parts = text.split(/`([^`]+)`/)
  return (
    <span className="prose">{parts.map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}</span>
  )
}

/** A dim line of explanation. */
export function Hint({ text }: { text: string }): ReactElement {
  return (
    <p className="muted small">
      <Prose text={text} />
    </p>
  )
}

export function Badge({
  tone = 'neutral',
  title,
  children,
}: {
  tone?: Tone
  title?: string
  children: ReactNode
}): ReactElement {
  return (
    <span className="badge" data-tone={tone} title={title}>
      {children}
    </span>
  )
}

export function DoneBadge({ tone = 'success', children }: { tone?: Tone; children: string }): ReactElement {
  return (
    <Badge tone={tone}>
      <Check aria-hidden /> {children}
    </Badge>
  )
}

export function formatShortcut(shortcut: string): string {
  if (!IS_MAC) return shortcut.replace('Mod', 'Ctrl')
  return shortcut
    .replace('Mod', '⌘')
    .replace('Shift', '⇧')
    .replace('Alt', '⌥')
    .replace('Enter', '↩')
    .replaceAll('+', '')
}

export function Shortcut({ keys }: { keys: string }): ReactElement {
  return <kbd>{formatShortcut(keys)}</kbd>
}
