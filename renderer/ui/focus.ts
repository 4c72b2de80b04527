const FIELDS = 'textarea, input:not([type=checkbox]), select'

/** After a dialog, the focus returns to what opened it, or to the page where that is gone. */
export function restoreFocus(opener: Element | null): void {
  if (document.activeElement !== document.body) return
  if (opener instanceof HTMLElement) opener.focus()
  if (document.activeElement === document.body) document.querySelector('main')?.focus()
}

/** Runs `add`, then moves the focus into what it added: its first box for text, or else its first list. */
export async function focusAdded(add: () => unknown): Promise<void> {
  const before = new Set(document.querySelectorAll(FIELDS))
  await add()
  requestAnimationFrame(() => {
    const added = [...document.querySelectorAll<HTMLElement>(FIELDS)].filter((field) => !before.has(field))
    const field =
      added.find((other) => other.matches('[data-focus-first]')) ??
      added.find((other) => !other.matches('select')) ??
      added[0]
    field?.focus()
    if (field instanceof HTMLInputElement) field.select()
  })
}

/**
 * A field that shows invalid text still stands for its old value, which no action may use. Moves the focus to such a
 * field in the dialog, card or page around `element`, or else anywhere in reach, and says whether there is one.
 */
export function focusInvalidField(element?: Element): boolean {
  const scope = element?.closest('form, section.card, main') ?? document.querySelector('.dialog') ?? document
  const field = scope.querySelector<HTMLElement>('[aria-invalid=true]')
  field?.focus()
  return Boolean(field)
}

const PANES = ['.sidebar', 'main', '.side-panel']

/** Moves to the next pane, or with -1 to the one before. */
export function focusPane(step: 1 | -1): void {
  const panes = PANES.flatMap((selector) => document.querySelector<HTMLElement>(selector) ?? [])
  const current = panes.findIndex((pane) => pane.contains(document.activeElement))
  const pane = panes.at((current + step) % panes.length)
  const stops = [
    '.sidebar-row[aria-current]',
    '.composer textarea',
    '.result-head[aria-expanded=true]',
    FIELDS,
    'button',
  ]
  stops
    .map((selector) => pane?.querySelector<HTMLElement>(selector))
    .find(Boolean)
    ?.focus()
}

/** A field that waits for the focus to leave, such as a name, gives up its text now. */
export function commitField(): void {
  const field = document.activeElement
  if (!(field instanceof HTMLElement) || !field.matches('input, textarea.input')) return
  field.blur()
  field.focus()
}
