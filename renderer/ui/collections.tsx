import { X } from 'lucide-react'
import { useState, type ReactElement, type ReactNode } from 'react'
import { mapKeys, unlessEmpty, withValueAt } from '#shared/json'
import { uniqueName } from '#shared/names'
import { AddButton, IconButton } from './button'
import { ParsedInput, useFieldId, type InputProps, type Parsed } from './fields'

/** A list of short texts. Enter adds one. */
export function ChipsInput({
  value,
  onChange,
  placeholder = 'Type, then Enter',
  ...rest
}: InputProps<string[]>): ReactElement {
  const [text, setText] = useState('')
  const id = useFieldId(rest['aria-label'])
  const add = (): void => {
    if (text.trim() && !value.includes(text.trim())) onChange([...value, text.trim()])
    setText('')
  }
  return (
    <div className="input chips">
      {value.map((chip, index) => (
        <span key={index} className="chip mono">
          <span className="ellipsis">{chip}</span>
          <button type="button" aria-label={`Remove ${chip}`} onClick={() => onChange(value.toSpliced(index, 1))}>
            <X aria-hidden />
          </button>
        </span>
      ))}
      <input
        {...rest}
        id={id}
        value={text}
        placeholder={value.length > 0 ? '' : placeholder}
        onChange={({ target }) => setText(target.value)}
        onBlur={add}
        onKeyDown={(event) => {
          if (event.nativeEvent.isComposing) return
          if (event.key === 'Backspace' && text === '' && value.length > 0) onChange(value.slice(0, -1))
          if (event.key !== 'Enter' || text === '') return
          event.preventDefault()
          add()
        }}
      />
    </div>
  )
}

interface KeyInputProps extends InputProps<string> {
  taken: string[]
}

/** The name of one entry among others. It changes on Enter, or when the focus leaves. */
export function KeyInput({ taken, ...rest }: KeyInputProps): ReactElement {
  const parse = (key: string): Parsed<string> => {
    if (key === '') return { error: 'Needs a name.' }
    return key !== rest.value && taken.includes(key) ? { error: 'That name is taken.' } : { value: key }
  }
  return <ParsedInput className="mono" isDeferred format={String} parse={parse} {...rest} />
}

interface RecordEditorProps<T> {
  /** What one entry is called, such as "header". */
  noun: string
  value: Record<string, T> | undefined
  /** Gets undefined once the last entry is removed. */
  onChange: (value: Record<string, T> | undefined) => void
  blank: T
  renderValue: (value: T, onChange: (value: T) => void, key: string) => ReactNode
}

/** Rows of a name and a value. */
export function RecordEditor<T>({
  noun,
  value = {},
  onChange,
  blank,
  renderValue,
}: RecordEditorProps<T>): ReactElement {
  const keys = Object.keys(value)
  const set = (key: string, item: T | undefined): void => onChange(unlessEmpty(withValueAt(value, [key], item)))
  return (
    <div className="stack tight">
      {Object.entries(value).map(([key, item], index) => (
        <div key={index} className="row top tight">
          <KeyInput
            aria-label={`Name of ${noun} ${index + 1}`}
            value={key}
            taken={keys}
            onChange={(name) => onChange(mapKeys(value, (other) => (other === key ? name : other)))}
          />
          <div style={{ flex: 2, minWidth: 0 }}>{renderValue(item, (next) => set(key, next), key)}</div>
          <IconButton icon={X} label={`Remove ${key}`} onClick={() => set(key, undefined)} />
        </div>
      ))}
      <AddButton onClick={() => set(uniqueName('name', keys, ''), blank)}>Add {noun}</AddButton>
    </div>
  )
}
