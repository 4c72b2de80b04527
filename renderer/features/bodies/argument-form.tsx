import './bodies.css'
import { Fragment, type ReactElement } from 'react'
import { isObject, own, unlessEmpty, withValueAt, type JsonObject } from '#shared/json'
import { childOf, keywordOf, propertiesOf, requiredOf, typeOf, type SchemaCursor } from '#shared/schema/navigate'
import { formatValue, JsonInput, ValueInput } from '../../ui/json-input'

const MOST_LEVELS = 3

interface Props {
  schema: SchemaCursor
  value: JsonObject
  onChange: (args: JsonObject) => void
  keys?: string[]
}

/** A form made from a schema. An empty field is left out of the arguments. */
export function ArgumentForm({ schema, value, onChange, keys = [] }: Props): ReactElement {
  const listed = propertiesOf(schema).map(([key]) => key)
  if (listed.length === 0) {
    const shown = unlessEmpty(value)
    return (
      <JsonInput
        aria-label="Arguments"
        type="object"
        placeholder="No arguments"
        value={shown}
        onChange={(args) => onChange(isObject(args) ? args : {})}
      />
    )
  }
  return (
    <div className="argument-form">
      {[...new Set([...listed, ...Object.keys(value)])].map((key) => {
        const [property, item, path] = [childOf(schema, key), own(value, key), [...keys, key]]
        const fallback = keywordOf(property, 'default')
        const need = requiredOf(schema).includes(key) ? 'required' : 'optional'
        const isGroup = propertiesOf(property).length > 0 && path.length < MOST_LEVELS
        const setGroup = (group: JsonObject): void =>
          onChange(withValueAt(value, [key], Object.keys(group).length > 0 || need === 'required' ? group : undefined))
        return (
          <Fragment key={key}>
            <code className="ellipsis" title={String(keywordOf(property, 'description') ?? key)}>
              {key}
            </code>
            {isGroup ? (
              <ArgumentForm schema={property} keys={path} value={isObject(item) ? item : {}} onChange={setGroup} />
            ) : (
              <ValueInput
                aria-label={path.join('.')}
                schema={property}
                placeholder={
                  fallback === undefined
                    ? `${typeOf(property) ?? 'any'}, ${need}`
                    : `${formatValue(fallback)}, by default`
                }
                // A required text starts out empty, which its placeholder says better than `""`.
                value={item === '' && need === 'required' ? undefined : item}
                onChange={(next) => onChange(withValueAt(value, [key], next))}
              />
            )}
          </Fragment>
        )
      })}
    </div>
  )
}
