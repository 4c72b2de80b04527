import { UserError } from '#shared/errors'
import type { BadItem } from '#shared/import/found'
import { isDeeperThan, isObject, mapValues, parseJson, valueAt, type Json } from '#shared/json'
import { LIMITS } from '#shared/limits'
import { retypeSchemaValues } from '#shared/schema/retype'
import { parseYaml } from '../project/yaml-read'
import { jsonProblem } from './json-problem'

/** One value of a source, with its place there for messages. */
export interface Entry {
  where: string
  value: Json
}

export interface Entries {
  entries: Entry[]
  bad: BadItem[]
}

/** Reads JSON, JSON Lines or YAML. A list gives an entry for each item, and a broken line spoils only itself. */
export function readEntries(text: string): Entries {
  const whole = parseJson(text)
  if (whole !== undefined) return entriesOfDocument(whole)
  const lines = text
    .split(/\r\n?|\n/)
    .map((line, index) => ({ where: `line ${index + 1}`, line: line.trim() }))
    .filter(({ line }) => line !== '')
  const records = lines.map(({ line }) => (/^[{[]/.test(line) ? parseJson(line) : undefined))
  // A broken document that is spread over lines can hold a few that parse, but it does not open with a bare bracket.
  const isLines =
    !/^[{[]$/.test(lines[0]?.line ?? '') && records.filter((value) => value !== undefined).length * 2 >= lines.length
  if (isLines) {
    return withinNesting(
      lines.flatMap(({ where }, index) => (records[index] === undefined ? [] : [{ where, value: records[index] }])),
      lines.flatMap(({ where, line }, index) =>
        records[index] === undefined ? [{ where, message: jsonProblem(line).message }] : [],
      ),
    )
  }
  // YAML would read a broken JSON document too, as something that its author did not mean.
  if (/^\s*([{[]|\/[/*])/.test(text)) {
    const { line, message } = jsonProblem(text)
    throw new UserError(`Line ${line}: ${message}`)
  }
  return entriesOfDocument(readYaml(text))
}

export function readYaml(text: string): Json {
  const parsed = parseYaml(text)
  if ('error' in parsed) throw new UserError(`Line ${parsed.line}: ${parsed.error}`)
  return parsed.spelled && !isDeeperThan(parsed.value, LIMITS.nesting)
    ? withRetypedSchemas(parsed.value, parsed.spelled)
    : parsed.value
}

/** Wherever a schema lies in a document, an unquoted `007` in its `enum` or `default` gets the schema's type. */
function withRetypedSchemas(value: Json, spelled: Json | undefined): Json {
  if (Array.isArray(value)) return value.map((item, index) => withRetypedSchemas(item, valueAt(spelled, [index])))
  if (!isObject(value)) return value
  const meant = mapValues(value, (item, key) => withRetypedSchemas(item, valueAt(spelled, [key])))
  return ['enum', 'const', 'default', 'example', 'examples'].some((key) => key in meant)
    ? retypeSchemaValues(meant, spelled)
    : meant
}

function entriesOfDocument(document: Json): Entries {
  return withinNesting(
    Array.isArray(document)
      ? document.map((value, index) => ({ where: `item ${index + 1}`, value }))
      : [{ where: 'the document', value: document }],
  )
}

function withinNesting(entries: Entry[], bad: BadItem[] = []): Entries {
  const tooDeep = new Set(entries.filter(({ value }) => isDeeperThan(value, LIMITS.nesting)))
  const message = `It is nested deeper than the limit of ${LIMITS.nesting} levels.`
  return {
    entries: entries.filter((entry) => !tooDeep.has(entry)),
    bad: [...bad, ...Array.from(tooDeep, ({ where }) => ({ where, message }))],
  }
}

export function listOf(value: Json | undefined): Json[] {
  return Array.isArray(value) ? value : []
}

export function filledText(value: Json | undefined): string | undefined {
  return typeof value === 'string' && value.trim() !== '' ? value : undefined
}
