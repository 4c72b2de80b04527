import type { ReactElement, ReactNode } from 'react'
import { withValueAt, type Json, type JsonObject } from '#shared/json'
import { formKeywords, writtenType } from '#shared/schema/form'
import { cursorAt } from '#shared/schema/navigate'
import { patternProblem } from '#shared/schema/patterns'
import { clip } from '#shared/text'
import { ChipsInput } from '../../ui/collections'
import { Field, NumberInput, TextInput } from '../../ui/fields'
import { ExactNumberInput, formatValue, parseValue, ValueInput } from '../../ui/json-input'

const LABELS = new Map([
  ['enum', 'Allowed values'],
  ['examples', 'Examples'],
  ['default', 'Default'],
  ['minimum', 'Minimum'],
  ['maximum', 'Maximum'],
  ['pattern', 'Pattern'],
  ['format', 'Format'],
  ['minLength', 'Minimum length'],
  ['maxLength', 'Maximum length'],
  ['minItems', 'Fewest items'],
  ['maxItems', 'Most items'],
])

function labelledKeywords(node: JsonObject): [keyword: string, label: string][] {
  return [...LABELS].filter(([keyword]) => formKeywords(node).includes(keyword))
}

export function ConstraintSummary({ node, onClick }: { node: JsonObject; onClick: () => void }): ReactNode {
  const present = labelledKeywords(node).filter(([keyword]) => node[keyword] !== undefined)
  const show = (keyword: string): string =>
    (isList(keyword) ? [node[keyword]].flat() : [node[keyword]]).map((value) => formatValue(value)).join(', ')
  return (
    present.length > 0 && (
      <button type="button" className="constraint-summary" onClick={onClick}>
        {present.map(([keyword, label]) => (
          <span key={keyword}>
            {label} <code>{clip(show(keyword), 70)}</code>
          </span>
        ))}
      </button>
    )
  )
}

function isList(keyword: string): boolean {
  return keyword === 'enum' || keyword === 'examples'
}

export function Constraints({
  node,
  onChange,
}: {
  node: JsonObject
  onChange: (node: JsonObject) => void
}): ReactElement {
  return (
    <div className="columns constraints">
      {labelledKeywords(node).map(([keyword, label]) => (
        <Field
          key={keyword}
          label={label}
          error={keyword === 'pattern' ? patternProblem(String(node.pattern ?? '')) : undefined}
        >
          <KeywordInput
            node={node}
            keyword={keyword}
            onChange={(value) => onChange(withValueAt(node, [keyword], value))}
          />
        </Field>
      ))}
    </div>
  )
}

function KeywordInput({
  node,
  keyword,
  onChange,
}: {
  node: JsonObject
  keyword: string
  onChange: (value: Json | undefined) => void
}): ReactElement {
  const value = node[keyword]
  if (keyword === 'default')
    return <ValueInput schema={cursorAt(node)} placeholder="None" value={value} onChange={onChange} />
  if (keyword === 'pattern' || keyword === 'format')
    return <TextInput className="mono" value={String(value ?? '')} onChange={(text) => onChange(text || undefined)} />
  if (keyword === 'minimum' || keyword === 'maximum') return <ExactNumberInput value={value} onChange={onChange} />
  if (!isList(keyword))
    return <NumberInput isInteger min={0} value={typeof value === 'number' ? value : undefined} onChange={onChange} />
  const type = writtenType(node)
  // Values that are already there stay as they are, such as a `null` among strings.
  const known = new Map((Array.isArray(value) ? value : []).map((item) => [formatValue(item, type), item]))
  const read = (text: string): Json => {
    const parsed = parseValue(text, type)
    return known.has(text) ? known.get(text)! : 'value' in parsed ? (parsed.value ?? null) : text
  }
  return (
    <ChipsInput
      value={[...known.keys()]}
      onChange={(texts) => onChange(texts.length > 0 ? texts.map(read) : undefined)}
    />
  )
}
