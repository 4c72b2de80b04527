import { useProjectStore } from '../state/project'
import type { MenuAction } from '../ui/menu'
import { commitField } from '../ui/focus'
import { IS_MAC } from '../ui/text'
import { attempt } from '../ui/toast'
import { partsOf, type Command } from './feature'

export function isEnabled(command: Command): boolean {
  return command.isEnabled?.() ?? useProjectStore.getState().dir !== null
}

function findCommand(id: string): Command | undefined {
  return partsOf('commands').find((command) => command.id === id)
}

export async function runCommand(id: string): Promise<void> {
  const command = findCommand(id)
  if (command && isEnabled(command)) await attempt(command.run)
}

function isDialogOpen(): boolean {
  return document.querySelector('.dialog-overlay') !== null
}

/** The system's menu stays active behind a dialog. On macOS it also carries a text field's own undo. */
export async function runMenuCommand(id: string): Promise<void> {
  const textCommand = { 'edit.undo': 'undo', 'edit.redo': 'redo' }[id]
  if (textCommand && isTyping()) return void document.execCommand(textCommand)
  if (isDialogOpen()) return
  commitField()
  await runCommand(id)
}

export function menuActions(...ids: string[]): MenuAction[] {
  return ids
    .flatMap((id) => findCommand(id) ?? [])
    .map((command) => ({ ...command, label: command.title, isDisabled: !isEnabled(command) }))
}

export function isTyping(): boolean {
  return document.activeElement?.matches('textarea, input:not([type=checkbox], [type=radio])') === true
}

function shortcutOf(event: KeyboardEvent): string {
  const modifiers = [
    (IS_MAC ? event.metaKey : event.ctrlKey) && 'Mod',
    event.altKey && 'Alt',
    event.shiftKey && 'Shift',
  ]
  return [
    ...modifiers.filter(Boolean),
    event.key.length === 1 ? event.key.toUpperCase() : event.key.replace('Arrow', ''),
  ].join('+')
}

/** Text fields and Monaco keep these for themselves. */
const EDITING_SHORTCUTS = new Set(['Mod+Z', 'Mod+Shift+Z', 'Alt+Left', 'Alt+Right', 'F2'])

/** Listens ahead of Monaco, so that a shortcut works wherever the focus is. */
export function listenForShortcuts(): void {
  const commands = partsOf('commands')
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.isComposing || !event.key) return
    const shortcut = shortcutOf(event)
    const command = commands.find((other) => other.shortcut === shortcut && isEnabled(other))
    if (!command || isDialogOpen()) return
    if (isTyping() && EDITING_SHORTCUTS.has(shortcut)) return
    event.preventDefault()
    event.stopPropagation()
    commitField()
    void attempt(command.run)
  }
  window.addEventListener('keydown', onKeyDown, { capture: true })
}
