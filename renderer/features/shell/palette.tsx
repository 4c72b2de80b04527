import './palette.css'
import { Command } from 'cmdk'
import { MessageSquareText, Split, Wrench, type LucideIcon } from 'lucide-react'
import { useState, type ReactElement } from 'react'
import { requestOf } from '#shared/format/case'
import { allCases } from '#shared/format/project'
import { isEnabled } from '../../app/commands'
import { partsOf } from '../../app/feature'
import { openPage } from '../../state/navigation'
import { currentProject } from '../../state/project'
import { Shortcut } from '../../ui/text'
import { attempt } from '../../ui/toast'

const MOST_SHOWN = 60

interface Entry {
  title: string
  detail?: string
  icon?: LucideIcon
  shortcut?: string
  run: () => unknown
}

function places(): Entry[] {
  const project = currentProject()
  const place = (kind: string, icon: LucideIcon, id: string, detail?: string): Entry => ({
    title: id,
    detail,
    icon,
    run: () => openPage({ kind, id }),
  })
  return [
    ...Object.entries(project.tools).map(([id, tool]) => place('tool', Wrench, id, tool.description)),
    ...Object.keys(project.variants).map((id) => place('variant', Split, id)),
    ...allCases(project).map((testCase) => place('case', MessageSquareText, testCase.id, requestOf(testCase))),
  ]
}

/** Entries that hold every word, those with all of them in the title first. */
function search(entries: Entry[], query: string): Entry[] {
  const words = query.toLowerCase().split(/\s+/)
  const holdsAll = (text: string): boolean => words.every((word) => text.toLowerCase().includes(word))
  const found = entries.filter(({ title, detail = '' }) => holdsAll(`${title} ${detail}`))
  return found.sort((left, right) => Number(holdsAll(right.title)) - Number(holdsAll(left.title))).slice(0, MOST_SHOWN)
}

/** Finds tools, cases, variants and commands. After `>` it finds commands alone. */
export function Palette({ initial, close }: { initial: string; close: () => void }): ReactElement {
  const [query, setQuery] = useState(initial)
  const [opener] = useState(document.activeElement)
  const commands = partsOf('commands').filter((command) => isEnabled(command) && !command.id.startsWith('palette.'))
  const entries = query.startsWith('>') ? search(commands, query.slice(1)) : search([...places(), ...commands], query)
  const leave = (entry?: Entry): void => {
    close()
    setTimeout(() => {
      if (opener instanceof HTMLElement) opener.focus()
      void attempt(() => entry?.run())
    })
  }
  return (
    <Command.Dialog
      open
      onOpenChange={() => leave()}
      label="Command palette"
      shouldFilter={false}
      loop
      overlayClassName="dialog-overlay"
      contentClassName="floating palette"
    >
      <Command.Input
        value={query}
        onValueChange={setQuery}
        onFocus={({ target }) =>
          requestAnimationFrame(() => target.setSelectionRange(target.value.length, target.value.length))
        }
        placeholder="Find a tool, case or variant, or type > for commands"
      />
      <Command.List>
        {entries.map((entry, index) => (
          <Command.Item key={index} value={`${index}`} className="menu-item" onSelect={() => leave(entry)}>
            {entry.icon ? <entry.icon aria-hidden /> : <span className="menu-gap" />}
            <span className="ellipsis">{entry.title}</span>
            <span className="grow muted small ellipsis">{entry.detail}</span>
            {entry.shortcut && <Shortcut keys={entry.shortcut} />}
          </Command.Item>
        ))}
        <Command.Empty className="muted">Nothing matches.</Command.Empty>
      </Command.List>
    </Command.Dialog>
  )
}
