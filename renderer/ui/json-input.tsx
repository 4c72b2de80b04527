import type { ReactElement } from 'react'
import { isInteger, isNumeric, isObject, parseJson, type Json } from '#shared/json'
import { toJson } from '#shared/json-text'
import { parseNumber, whyRounded } from '#shared/numbers'
import { keywordOf, typeOf, type SchemaCursor } from '#shared/schema/navigate'
import { ParsedInput, Select, type InputProps, type Parsed } from './fields'

interface JsonInputProps extends InputProps<Json | undefined> {
  /** The JSON Schema type that is due. For `string` all text is taken as it is; with none, what is not JSON is. */
  type?: string
  /** An empty box is then the empty text, or a mistake. Otherwise it is undefined. */
  isRequired?: boolean
}

const DUE: Record<string, [test: (value: Json) => boolean, error: string]> = {
  number: [isNumeric, 'Must be a number.'],
  integer: [isInteger, 'Must be a whole number.'],
  boolean: [(value) => typeof value === 'boolean', 'Must be true or false.'],
  array: [Array.isArray, 'Must be a JSON list, such as ["a", "b"].'],
  object: [isObject, 'Must be a JSON object, such as {"key": 1}.'],
}

/** A value as it is typed: text bare, unless it would read as something else. */
export function formatValue(value: Json | undefined, type?: string): string {
  if (value === undefined) return ''
  const isBare = typeof value === 'string' && value !== '' && (type === 'string' || parseJson(value) === undefined)
  // The spaces give a narrow box places to wrap.
  return isBare ? value : toJson(value, 1).replace(/\n */g, ' ')
}

export function parseValue(text: string, type?: string): Parsed<Json | undefined> {
  if (text === '') return { value: undefined }
  if (type === 'string') return { value: text === '""' ? '' : text }
  // A Chinese input method may give full-width digits.
  const value = parseJson(type === 'number' || type === 'integer' ? text.normalize('NFKC') : text)
  const rounded = type === 'integer' ? whyRounded(text) : undefined
  if (rounded) return { error: rounded }
  const due = type !== undefined && Object.hasOwn(DUE, type) ? DUE[type] : undefined
  if (!due) return { value: value === undefined ? text : value }
  return value === null || (value !== undefined && due[0](value)) ? { value } : { error: due[1] }
}

export function JsonInput({ type, isRequired, ...rest }: JsonInputProps): ReactElement {
  const format = (value: Json | undefined): string => (isRequired && value === '' ? '' : formatValue(value, type))
  const parse = (text: string): Parsed<Json | undefined> => {
    if (text !== '' || !isRequired) return parseValue(text, type)
    return type === undefined || type === 'string' ? { value: '' } : { error: 'Needs a value.' }
  }
  return <ParsedInput className="mono" isMultiline format={format} parse={parse} {...rest} />
}

/** For a number that is data, which may have any number of digits. An empty box is undefined. */
export function ExactNumberInput(props: InputProps<Json | undefined>): ReactElement {
  const parse = (text: string): Parsed<Json | undefined> => {
    const value = parseNumber(text)
    return value === undefined && text.trim() !== '' ? { error: 'Must be a number.' } : { value }
  }
  return <ParsedInput format={formatValue} parse={parse} {...props} />
}

/** The input that suits a place in a schema: a list where its values are few, and otherwise a box. */
export function ValueInput({
  schema,
  ...props
}: Omit<JsonInputProps, 'type'> & { schema: SchemaCursor }): ReactElement {
  const { value, onChange, isRequired, placeholder = '', ...rest } = props
  const choices = keywordOf(schema, 'enum') ?? (typeOf(schema) === 'boolean' ? [true, false] : undefined)
  if (!Array.isArray(choices)) return <JsonInput type={typeOf(schema)} {...props} />
  const options = choices.map((choice) => ({ value: toJson(choice), label: formatValue(choice) }))
  return (
    <Select
      {...rest}
      className="mono grow"
      value={toJson(value) ?? ''}
      options={isRequired ? options : [{ value: '', label: placeholder }, ...options]}
      onChange={(text) => onChange(parseJson(text))}
    />
  )
}
