import type { ReactElement, ReactNode } from 'react'
import { ROLE_NAMES, roleSchema, type Role, type Table } from '#shared/import/columns'
import type { Found } from '#shared/import/found'
import type { Choices } from '#shared/import/plan'
import { ParsedInput, Select } from '../../ui/fields'
import { Notice } from '../../ui/notice'
import { FileButton, textOf } from '../../ui/file-button'
import type { Reading } from './use-found'

interface ReadingProps {
  reading: Reading
  onReading: (reading: Reading) => void
}

export interface ChoiceProps {
  choices: Choices
  onChoose: (change: Partial<Choices>) => void
}

const ROLES = roleSchema.options.map((value) => ({ value, label: ROLE_NAMES[value] }))

function InlineText(props: {
  label: string
  value: string
  placeholder?: string
  onChange: (text: string) => void
}): ReactElement {
  const { label, ...rest } = props
  return (
    <label className="row import-option">
      <span className="muted small">{label}</span>
      <ParsedInput isDeferred format={String} parse={(value) => ({ value })} {...rest} />
    </label>
  )
}

export function SourceOptions(props: ReadingProps & ChoiceProps & { found: Found }): ReactNode {
  const { found, reading, onReading, choices, onChoose } = props
  const { source, options } = reading
  return (
    <>
      {found.format === 'openapi' && (
        <InlineText
          label="Base URL"
          placeholder="The document’s own"
          value={options.baseUrl ?? ''}
          onChange={(baseUrl) => onReading({ source, options: { ...options, baseUrl } })}
        />
      )}
      {found.format === 'bfcl' && source.kind !== 'mcp' && (
        <FileButton
          onChoose={async (file) => onReading({ options, source: { ...source, answers: await textOf(file) } })}
        >
          Choose the answers…
        </FileButton>
      )}
      {found.cases.length > 0 && (
        <InlineText label="Suite" value={choices.suite} onChange={(suite) => onChoose({ suite })} />
      )}
    </>
  )
}

export function ColumnMapping({ table, reading, onReading }: ReadingProps & { table: Table }): ReactElement {
  const roles = reading.options.columns ?? table.columns
  const assign = (index: number, role: Role): void => {
    // Only arguments can fill several columns, so another role moves here from where it was.
    const columns = roles.map((column, at) => ({
      name: column.name,
      role: at === index ? role : column.role === role && role !== 'argument' ? ('ignore' as const) : column.role,
    }))
    onReading({ ...reading, options: { ...reading.options, columns } })
  }
  return (
    <>
      <div className="import-columns" role="group" aria-label="Columns">
        {table.columns.map(({ name, sample }, index) => (
          <div key={name} className="stack tight">
            <strong className="ellipsis" title={name}>
              {name}
            </strong>
            <Select
              aria-label={`Role of ${name}`}
              options={ROLES}
              value={roles[index]!.role}
              onChange={(role) => assign(index, role)}
            />
            <span className="muted small ellipsis" title={sample}>
              {sample || 'Empty'}
            </span>
          </div>
        ))}
      </div>
      {!roles.some(({ role }) => role === 'input') && (
        <Notice tone="accent">Choose the column that holds the user’s request.</Notice>
      )}
    </>
  )
}
