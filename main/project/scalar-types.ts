// YAML gives `007` or `1.10` a type by its looks. Here each such word gets the type of its place in a tool's schema.
import type { Mistake } from '#shared/errors'
import { expectationsIn, type Case } from '#shared/format/case'
import type { Edit } from '#shared/format/edits'
import type { Project } from '#shared/format/project'
import type { Fixture, Tool } from '#shared/format/tool'
import type { Variant } from '#shared/format/variant'
import { formatPath, isNumeric, isObject, mergePatch, own, valueAt, withValueAt } from '#shared/json'
import type { Json, JsonObject, Path } from '#shared/json'
import { isMatcher, OPERANDS } from '#shared/matchers/matcher-syntax'
import { parseNumber, whyRounded } from '#shared/numbers'
import { childInBranches, cursorAt, type SchemaCursor } from '#shared/schema/navigate'
import { ANY_VALUE, retypeSchemaValues, TEXT_VALUE, typesAt, retypeScalar } from '#shared/schema/retype'

type Tools = Project['tools']
type ParametersOf = (id: string) => JsonObject | undefined

/** `value` is the very item that was given, where nothing in it changed. */
export interface Retyped<Item> {
  value: Item
  mistakes: Mistake[]
}

/** `spelled` is for words whose value is a number or a switch only by accident of spelling. */
type Words = 'data' | 'expected' | 'spelled'

const spellings = new WeakMap<object, Json>()

/** Keeps the words of a parsed item as they were typed, until the tools are known. */
export function rememberSpellings(item: Json, spelled: Json | undefined): Json {
  if (isObject(item) && spelled) spellings.set(item, spelled)
  return item
}

/** Every save assembles the project, so an item is read again only once a schema that it used has changed. */
const known = new WeakMap<object, Retyped<object> & { tools: Tools; used: string[] }>()

export function withSchemaTypes<Item extends object>(kind: Edit['kind'], item: Item, tools: Tools): Retyped<Item> {
  const last = known.get(item)
  if (last?.used.every((id) => own(tools, id)?.parameters === own(last.tools, id)?.parameters))
    return Object.assign(last, { tools }) as Retyped<object> as Retyped<Item>
  const used = new Set<string>()
  const parametersOf: ParametersOf = (id) => {
    used.add(id)
    return own(tools, id)?.parameters
  }
  const reading = new Reading(item)
  if (kind === 'tool') readTool(reading)
  if (kind === 'variant') readVariant(reading, parametersOf)
  if (kind === 'case') readCase(reading as Reading<Item & Case>, parametersOf)
  known.set(item, { value: reading.value, mistakes: reading.mistakes, tools, used: [...used] })
  return reading
}

function readTool(reading: Reading<Tool>): void {
  reading.schema(['parameters'])
  reading.fixtures(['fixtures'], reading.value.parameters)
  for (const part of ['query', 'headers'] as const)
    for (const key of Object.keys(reading.value.http?.[part] ?? {}))
      reading.words(['http', part, key], TEXT_VALUE, 'spelled')
  reading.words(['http', 'body'], ANY_VALUE, 'data')
}

function readVariant(reading: Reading<Variant>, parametersOf: ParametersOf): void {
  for (const [id, { parameters: patch }] of Object.entries(reading.value.tools ?? {})) {
    const parameters = parametersOf(id)
    if (patch) reading.schema(['tools', id, 'parameters'], mergePatch(parameters, patch) as JsonObject)
    reading.schema(['tools', id, 'replaceParameters'])
    reading.fixtures(['tools', id, 'fixtures'], parameters)
  }
}

function readCase(reading: Reading<Case>, parametersOf: ParametersOf): void {
  const { call, script = [], fixtures = {} } = reading.value
  const argumentsOf = (id: string): SchemaCursor => cursorAt(parametersOf(id) ?? {})
  const outcome = (path: Path): void => {
    reading.words([...path, 'result'], ANY_VALUE, 'expected')
    for (const key of ['answer', 'error']) reading.words([...path, key], TEXT_VALUE, 'expected')
  }
  const expectations = expectationsIn(reading.value)
  for (const {
    expectation: { calls = [] },
    path,
  } of expectations) {
    outcome(path)
    for (const [at, { tool }] of calls.entries()) {
      reading.words([...path, 'calls', at, 'args'], argumentsOf(tool), 'expected')
      outcome([...path, 'calls', at])
    }
  }
  // A script, or a call that is to fail, may send a number for a text on purpose.
  const isToFail = expectations.some(({ expectation }) => expectation.error !== undefined)
  if (call) reading.words(['call', 'args'], argumentsOf(call.tool), isToFail ? 'spelled' : 'data')
  for (const [turn, { calls = [] }] of script.entries())
    for (const [at, { tool }] of calls.entries())
      reading.words(['script', turn, 'calls', at, 'args'], argumentsOf(tool), 'spelled')
  for (const id of Object.keys(fixtures)) reading.fixtures(['fixtures', id], parametersOf(id))
}

class Reading<Item extends object> implements Retyped<Item> {
  value: Item
  readonly mistakes: Mistake[] = []
  #spelled: Json | undefined

  constructor(item: Item) {
    this.value = item
    this.#spelled = spellings.get(item)
  }

  schema(path: Path, stated?: JsonObject): void {
    const schema = valueAt(this.value, path)
    if (isObject(schema)) this.#set(path, retypeSchemaValues(schema, valueAt(this.#spelled, path), stated))
  }

  fixtures(path: Path, parameters: JsonObject = {}): void {
    for (const index of ((valueAt(this.value, path) ?? []) as Fixture[]).keys()) {
      this.words([...path, index, 'when'], cursorAt(parameters), 'expected')
      this.words([...path, index, 'result'], ANY_VALUE, 'data')
    }
  }

  words(path: Path, cursor: SchemaCursor, words: Words): void {
    const value = valueAt(this.value, path)
    if (value === undefined) return
    if (words === 'expected' && isMatcher(value)) return this.#operands(path, value as JsonObject, cursor)
    if (typeof value === 'object' && value !== null) {
      for (const key of Array.isArray(value) ? value.keys() : Object.keys(value))
        this.words([...path, key], childInBranches(cursor, key), words)
      return
    }
    const spelling = valueAt(this.#spelled, path) ?? value
    if (words === 'spelled' && spelling === value) return
    const types = typesAt(cursor)
    const rounded = isNumeric(value) && types.length > 0 && !types.includes('number') && whyRounded(String(spelling))
    if (rounded) this.mistakes.push({ path, message: `\`${formatPath(path)}\`: ${rounded}` })
    else if (words === 'expected' && isQuotedNumber(value, types)) this.#set(path, parseNumber(value)!)
    else this.#set(path, retypeScalar(value, String(spelling), types))
  }

  #operands(path: Path, matcher: JsonObject, cursor: SchemaCursor): void {
    for (const [key, operand] of Object.entries(matcher)) {
      const { type } = OPERANDS.get(key)!
      const isOfItems = type === 'items' || (type === 'part' && !typesAt(cursor).includes('string'))
      const inner = isOfItems ? childInBranches(cursor, 0) : cursor
      if (type === 'expectations' || type === 'items')
        for (const index of (operand as Json[]).keys()) this.words([...path, key, index], inner, 'expected')
      else if (type === 'expectation' || type === 'part') this.words([...path, key], inner, 'expected')
      else if (type === 'data') this.words([...path, key], inner, 'data')
    }
  }

  #set(path: Path, value: Json): void {
    if (value !== valueAt(this.value, path)) this.value = withValueAt(this.value, path, value)
  }
}

/** No valid call could meet it as text. A table that was imported before its tools gives such values. */
function isQuotedNumber(value: Json, types: string[]): value is string {
  const takesNumbersOnly = types.length > 0 && types.every((type) => ['number', 'integer', 'null'].includes(type))
  return takesNumbersOnly && typeof value === 'string' && /^-?\d{1,300}(\.\d+)?$/.test(value)
}
