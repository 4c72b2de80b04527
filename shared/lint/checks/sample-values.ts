import { asText, parseJson, valueAt, type Json, type JsonObject, type Path } from '../../json'
import { schemaProblems } from '../../schema/problems'
import { validateArguments } from '../../schema/validate'
import { quote } from '../../text'
import { setting, type Remark } from '../finding'
import { onlyOne } from '../spelling'
import type { Place, Subject } from '../subject'

/** Validates defaults and examples by their own schemas. This applies users' patterns, so it needs a deadline. */
export function* checkSampleValues({ parameters, places }: Subject): Generator<Remark> {
  if (schemaProblems(parameters).length > 0) return
  for (const place of places) {
    const { default: fallback, example, examples } = place.node
    const samples: [Path, Json | undefined][] = [
      // Python's `name: str = None` comes out so, and means only that the parameter may be left out.
      [['default'], fallback === null && !isRequired(parameters, place) ? undefined : fallback],
      [['example'], example],
      ...(Array.isArray(examples) ? examples : []).map((value, index): [Path, Json] => [['examples', index], value]),
    ]
    const complaintOf = complainer(parameters, place)
    for (const [at, value] of samples) {
      const complaint = value === undefined ? undefined : complaintOf(value)
      if (!complaint) continue
      const isDefault = at[0] === 'default'
      const path = [...place.path, ...at]
      const meant = respellings(value!, place).find((other) => !complaintOf(other))
      const isNoValue = isDefault && (value === null || value === '')
      yield {
        rule: isDefault ? 'invalid-default' : 'invalid-example',
        path,
        message: `${isDefault ? 'The default' : 'An example'} breaks its own schema: ${complaint}`,
        fix:
          meant !== undefined
            ? setting(`Write ${quote(meant)}`, path, meant)
            : isNoValue
              ? setting('Remove the default', path, undefined)
              : undefined,
      }
    }
  }
}

function isRequired(root: JsonObject, { path }: Place): boolean {
  const required = valueAt(root, [...path.slice(1, -2), 'required'])
  return path.at(-2) === 'properties' && Array.isArray(required) && required.includes(path.at(-1)!)
}

function complainer(root: JsonObject, { node, path, label }: Place): (value: Json) => string | undefined {
  if (path.length === 1) return (value) => validateArguments(root, value)[0]?.message
  // An item has its list's label, and must not take the list's place.
  const name = label.replaceAll('`', '') + (path.at(-2) === 'properties' ? '' : '[]')
  // Set beside the root's own properties and definitions, so that a `$ref` still finds its target.
  const schema = { ...root, properties: { ...(root.properties as JsonObject), [name]: node } }
  return (value) => validateArguments(schema, { [name]: value }).find((issue) => issue.path[0] === name)?.message
}

/** The same value as another type, or in the enum's own capitals. */
function respellings(value: Json, { node }: Place): Json[] {
  if (typeof value === 'object') return []
  const text = String(value)
  const members = Array.isArray(node.enum) ? node.enum : []
  const parsed = parseJson(text.toLowerCase())
  const member = onlyOne(members.filter((other) => asText(other).toLowerCase() === text.toLowerCase()))
  return [
    ...(member === undefined ? [] : [member]),
    ...(parsed === undefined || typeof parsed === 'object' ? [] : [parsed]),
    text,
  ]
}
