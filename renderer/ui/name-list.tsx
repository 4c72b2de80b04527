import './name-list.css'
import { Check } from 'lucide-react'
import type { ReactElement } from 'react'

interface NameListProps {
  label: string
  items: { name: string; description?: string }[]
  /** What is in the box above. Until it is one of the names, it narrows the list. */
  typed: string
  onPick: (name: string) => void
}

/** What a server offers, to pick from. */
export function NameList({ label, items, typed, onPick }: NameListProps): ReactElement {
  const fitting = items.filter(({ name }) => name !== typed && name.toLowerCase().includes(typed.toLowerCase()))
  const shown = fitting.length === 0 || items.some(({ name }) => name === typed) ? items : fitting
  if (items.length === 0) return <p className="muted small">The server lists none.</p>
  return (
    <div className="name-list" role="group" aria-label={label}>
      {shown.map(({ name, description }) => (
        <button key={name} type="button" className="row" aria-pressed={name === typed} onClick={() => onPick(name)}>
          <code>{name}</code>
          <span className="grow ellipsis muted small">{description}</span>
          {name === typed && <Check aria-hidden />}
        </button>
      ))}
    </div>
  )
}
