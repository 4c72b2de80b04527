import type { ReactElement, ReactNode } from 'react'
import { withValueAt, type Json, type JsonObject } from '#shared/json'
import { typeOf, type SchemaCursor } from '#shared/schema/navigate'
import { patternProblem } from '#shared/schema/problems'
import { NumberInput, ParsedInput, type Parsed } from '../../ui/fields'
import { JsonInput, ValueInput } from '../../ui/json-input'
import { kindOf } from './kinds'

interface Props {
  label: string
  schema: SchemaCursor
  value: Json
  onChange: (expected: Json) => void
}

const TYPED_IN_A_BOX = ['string', 'number', 'integer']

function checked(text: string, problem: string | undefined): Parsed<string> {
  return problem ? { error: problem } : { value: text }
}

/** The inputs that stand on an expectation's own row. */
export function Operand({ label, schema, value, onChange }: Props): ReactNode {
  const kind = kindOf(value)
  const matcher = value as JsonObject
  const set = (key: string, operand: Json | undefined): void => onChange(withValueAt(matcher, [key], operand))
  const numberInput = (key: string, name: string, isNeeded: boolean): ReactElement => (
    <NumberInput
      aria-label={`${label}, ${name}`}
      placeholder={name}
      value={matcher[key] as number | undefined}
      onChange={(next) => (next !== undefined || !isNeeded) && set(key, next)}
    />
  )
  switch (kind) {
    case 'value':
      return (
        <ValueInput isRequired aria-label={label} schema={schema} value={value} onChange={(next) => onChange(next!)} />
      )
    // The same element as above, so that the first key turns the rule into “is” and keeps the focus.
    case '$any':
      return (
        TYPED_IN_A_BOX.includes(typeOf(schema) ?? '') && (
          <ValueInput
            aria-label={label}
            placeholder="or give a value"
            schema={schema}
            value={undefined}
            onChange={(next) => next !== undefined && onChange(next)}
          />
        )
      )
    case '$contains':
      if (typeOf(schema) === 'array' || typeof matcher.$contains === 'object') return null
      return (
        <JsonInput
          isRequired
          aria-label={label}
          type="string"
          value={matcher.$contains}
          onChange={(next) => set(kind, next)}
        />
      )
    case '$text':
    case '$loose':
    case '$literal':
      return (
        <JsonInput
          isRequired
          aria-label={label}
          type={kind === '$literal' ? undefined : 'string'}
          value={matcher[kind]}
          onChange={(next) => set(kind, next)}
        />
      )
    case '$regex': {
      const [pattern, flags] = [String(matcher.$regex), String(matcher.$flags ?? '')]
      return (
        <>
          <ParsedInput
            className="mono"
            aria-label={label}
            placeholder="Pattern"
            value={pattern}
            format={String}
            parse={(text) => checked(text, patternProblem(text, flags))}
            onChange={(text) => set('$regex', text)}
          />
          <ParsedInput
            className="mono regex-flags"
            aria-label={`${label}, flags`}
            placeholder="Flags"
            value={flags}
            format={String}
            parse={(text) => checked(text, patternProblem(pattern, text))}
            onChange={(text) => set('$flags', text || undefined)}
          />
        </>
      )
    }
    case '$near':
      return (
        <>
          {numberInput('$near', 'value', true)}
          <span>±</span>
          {numberInput('$within', 'margin', false)}
        </>
      )
    case 'range':
      return (
        <>
          {numberInput('$min', 'least', matcher.$max === undefined)}
          <span>to</span>
          {numberInput('$max', 'most', matcher.$min === undefined)}
        </>
      )
    default:
      return null
  }
}
