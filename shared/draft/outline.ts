import type { Definition } from '../format/tool'
import {
  formatPath,
  isNumeric,
  isObject,
  jsonEqual,
  parseJson,
  withValueAt,
  type Json,
  type JsonObject,
  type Path,
} from '../json'
import { listedValues, spaced, statedDefault } from '../lint/prose'
import { entryOf } from '../maps'
import { seededRandom, shuffled } from '../runs/random'
import {
  branchesOf,
  childOf,
  cursorAt,
  defaultOf,
  keywordOf,
  propertiesOf,
  requiredOf,
  typeOf,
  type SchemaCursor,
} from '../schema/navigate'
import { formedValue } from './formed-values'
import { toldOf } from './told'

/** One plain value among a call's arguments, at any depth. */
export interface Field {
  path: Path
  /** `object` is one whose keys the schema leaves open. */
  type: 'string' | 'integer' | 'number' | 'boolean' | 'object'
  description: string
  /** The schema's other demands, such as `format` or `minimum`. */
  rules: JsonObject
  choices?: Json[]
  /** What leaving it out comes to. */
  fallback?: Json
  isRequired: boolean
  /** Whether the call holds it. The request must state all that are given, and no other. */
  isGiven: boolean
  /** Whether it is for the writer to make the value up. Code chooses all others. */
  isFree?: boolean
  value?: Json
}

/** The arguments of one draft, before the writer has filled in their free values. */
export interface Outline {
  /** The arguments, with null for each value. */
  skeleton: JsonObject
  fields: Field[]
  /** The lists whose order does not matter, the innermost first. */
  sets: Path[]
}

const RULES = [
  'format',
  'pattern',
  'minimum',
  'maximum',
  'exclusiveMinimum',
  'exclusiveMaximum',
  'multipleOf',
  'minLength',
  'maxLength',
]
/** How many optional parameters a call holds, from one draft to the next. */
const OPTIONAL_COUNTS = [1, 0, 2, 1, 2, 3]
const MOST_OPTIONAL = 4
/** Optional values are left out from this depth on, and a schema that holds itself is cut at twice this. */
const DEEPEST = 4
const LONGEST_RANGE = 20
const ORDERED = /\b(in order|ordered|sequence|sort|steps|stops|route|waypoints|args|command)\b|顺序/i
/** Fewer examples than this only show the form of a value. */
const EXAMPLES_AS_CHOICES = 3

/** Makes the outlines of one tool's calls. Each goes on through the optional parameters, enums and unions where the last left off. */
export class Outliner {
  #turns = new Map<string, number>()
  #outlines = 0
  #fields: Field[] = []
  #sets: Path[] = []

  /** `calls` is how many outlines will be asked for, which should between them use every parameter. */
  constructor(
    private readonly tool: Pick<Definition, 'description' | 'parameters'>,
    private readonly calls: number,
    private readonly seed: number,
    private readonly now: string,
  ) {}

  next(): Outline {
    this.#outlines++
    this.#fields = []
    this.#sets = []
    const skeleton = this.#object(this.#branch(cursorAt(this.tool.parameters), [], true), [], true)
    return { skeleton, fields: this.#fields, sets: this.#sets }
  }

  /** How often this was asked at this place before. The items of a list share their count. */
  #turn(what: string, path: Path): number {
    const key = [what, ...path.filter((step) => typeof step === 'string')].join('/')
    const turn = entryOf(this.#turns, key, () => 0)
    this.#turns.set(key, turn + 1)
    return turn
  }

  #branch(cursor: SchemaCursor, path: Path, isGiven: boolean): SchemaCursor {
    const branches = branchesOf(cursor).filter(
      (branch) => typeOf(branch) ?? propertiesOf(branch)[0] ?? listedIn(branch),
    )
    if (branches.length === 0 || branches[0]!.node === cursor.node) return cursor
    // A union of constants is an enum.
    const members = branches.map(listedIn)
    if (members.every(Boolean)) return cursorAt(cursor.root, { ...cursor.node, enum: members.flatMap((list) => list!) })
    const { node } = branches[isGiven ? this.#turn('branch', path) % branches.length : 0]!
    return cursorAt(cursor.root, { allOf: [node, cursor.node] })
  }

  #value(place: SchemaCursor, path: Path, isGiven: boolean, isRequired: boolean, inherited = ''): Json {
    if (path.length > (isGiven ? 2 * DEEPEST : DEEPEST)) return null
    const cursor = this.#branch(place, path, isGiven)
    const description = String(keywordOf(place, 'description') || keywordOf(cursor, 'description') || inherited)
    if (propertiesOf(cursor).length > 0) return this.#object(cursor, path, isGiven)
    if (typeOf(cursor) === 'array') return this.#list(cursor, path, isGiven, description)
    const field = fieldAt(cursor, { path, description, isGiven, isRequired })
    if (isGiven) {
      field.value = this.#choose(field)
      field.isFree = field.value === undefined
    }
    this.#fields.push(field)
    return field.type === 'object' ? {} : null
  }

  /** A value that needs no knowledge of the world: a choice, a whole number in a short range, or one of a fixed form. */
  #choose(field: Field): Json | undefined {
    const { path, type, rules, choices, fallback, isRequired } = field
    const [least, most] = [Number(rules.minimum), Number(rules.maximum)]
    const isShortRange = type === 'integer' && most - least <= LONGEST_RANGE && !rules.multipleOf
    const values = choices ?? (isShortRange ? Array.from({ length: most - least + 1 }, (_, step) => least + step) : [])
    // A request cannot show that it wants what it would get anyway.
    const telling = values.filter((value) => isRequired || !jsonEqual(value, fallback))
    const order = shuffled(telling.length > 0 ? telling : values, seededRandom(`${this.seed} ${values.length}`))
    if (order.length > 0) return order[this.#turn('choice', path) % order.length]
    // Within one call the dates rise, so that an end follows its start.
    const earlier = this.#fields.filter(({ value }) => /^(\d{4}-\d\d-\d\d|\d\d:\d\d)/.test(String(value))).length
    return formedValue(field, { now: this.now, seed: this.seed, turn: this.#outlines, earlier })
  }

  #object(cursor: SchemaCursor, path: Path, isGiven: boolean): JsonObject {
    const properties = propertiesOf(cursor)
    const required = requiredOf(cursor)
    const optional = properties
      .filter(([key, child]) => !required.includes(key) && isWorthGiving(child))
      .map(([key]) => key)
    const chosen = isGiven && path.length < DEEPEST ? this.#optionalKeys(optional, path, required.length === 0) : []
    const entries = properties.flatMap(([key, child]) => {
      const isHeld = isGiven && (required.includes(key) || chosen.includes(key))
      const others = properties.flatMap(([other]) => (other === key ? [] : other))
      const told = toldOf(this.tool.description, key, others)
      const value = this.#value(child, [...path, key], isHeld, required.includes(key), told)
      return isHeld ? [[key, value] as const] : []
    })
    return Object.fromEntries(entries)
  }

  #optionalKeys(keys: string[], path: Path, needsOne: boolean): string[] {
    const usual = OPTIONAL_COUNTS[this.#turn('count', path) % OPTIONAL_COUNTS.length]!
    const toCover = Math.min(MOST_OPTIONAL, Math.ceil(keys.length / Math.max(1, this.calls - 1)))
    const amount = Math.min(keys.length, usual === 0 ? Number(needsOne) : Math.max(usual, toCover))
    return Array.from({ length: amount }, () => keys[this.#turn('key', path) % keys.length]!)
  }

  #list(cursor: SchemaCursor, path: Path, isGiven: boolean, description: string): Json[] {
    const tuple = keywordOf(cursor, 'prefixItems') ?? keywordOf(cursor, 'items')
    const usual = isGiven ? 2 - (this.#turn('length', path) % 2) : 1
    const [least, most] = [keywordOf(cursor, 'minItems') ?? 0, keywordOf(cursor, 'maxItems') ?? usual]
    const length = Array.isArray(tuple) ? tuple.length : Math.max(Number(least), Math.min(Number(most), usual))
    const items = Array.from({ length }, (_, index) =>
      this.#value(childOf(cursor, index), [...path, index], isGiven, true, description),
    )
    const isOrdered =
      Array.isArray(tuple) ||
      typeOf(childOf(cursor, 0)) === 'number' ||
      ORDERED.test(`${spaced(String(path.at(-1)))} ${description}`)
    if (isGiven && length > 1 && !isOrdered) this.#sets.push(path)
    return items
  }
}

function listedIn(cursor: SchemaCursor): Json[] | undefined {
  const constant = keywordOf(cursor, 'const')
  const listed = constant === undefined ? keywordOf(cursor, 'enum') : [constant]
  const members = Array.isArray(listed) ? listed.filter((member) => member !== null && member !== '') : []
  return members.length > 0 ? members : undefined
}

function isWorthGiving(cursor: SchemaCursor): boolean {
  const isOpenObject = (branch: SchemaCursor): boolean =>
    typeOf(branch) === 'object' && propertiesOf(branch).length === 0
  return !keywordOf(cursor, 'deprecated') && !keywordOf(cursor, 'readOnly') && !branchesOf(cursor).some(isOpenObject)
}

function fieldAt(cursor: SchemaCursor, known: Pick<Field, 'path' | 'description' | 'isGiven' | 'isRequired'>): Field {
  const listed = listedIn(cursor)
  const named = typeOf(cursor) ?? (isNumeric(listed?.[0]) ? 'number' : typeof listed?.[0])
  const type = (['integer', 'number', 'boolean', 'object'] as const).find((name) => name === named) ?? 'string'
  const stated = statedDefault(known.description)?.text
  const fallback =
    defaultOf(cursor) ?? (stated === undefined || type === 'string' ? stated : parseJson(stated.toLowerCase()))
  const rules = RULES.flatMap((keyword) => {
    const rule = keywordOf(cursor, keyword)
    // Zod gives every integer the bounds of a safe one.
    return rule === undefined || Math.abs(Number(rule)) >= Number.MAX_SAFE_INTEGER ? [] : [[keyword, rule] as const]
  })
  const choices =
    listed ??
    (type === 'boolean' ? [true, false] : type === 'string' ? namedValues(cursor, known.description) : undefined)
  return {
    ...known,
    type,
    rules: Object.fromEntries(rules),
    choices,
    fallback: fallback ?? (type === 'boolean' && !known.isRequired ? false : undefined),
  }
}

/** The values that a parameter with no enum names as its own. */
function namedValues(cursor: SchemaCursor, description: string): Json[] | undefined {
  const listed = listedValues(description).map(({ text }) => text)
  if (listed.length > 0) return listed
  const examples = keywordOf(cursor, 'examples')
  return Array.isArray(examples) && examples.length >= EXAMPLES_AS_CHOICES && !examples.some(isObject)
    ? examples
    : undefined
}

/** The fields that the request must state. */
export function givenFields({ fields }: Outline): Field[] {
  return fields.filter(({ isGiven, type }) => isGiven && type !== 'object')
}

/** The fields that wait for the writer to make up a value. */
export function emptyFields(outline: Outline): Field[] {
  return givenFields(outline).filter(({ value }) => value === undefined)
}

/**
 * The free value that the others are made up to go with. The writer lists these for several drafts at once, since a model
 * that is asked for one city names the same every time.
 */
export function leadingField(outline: Outline): Field | undefined {
  const free = givenFields(outline).filter(({ isFree }) => isFree)
  return free.find(({ type }) => type === 'string') ?? free[0]
}

/** The leading fields that have no value yet, by their parameters. */
export function emptyLeads(outlines: Outline[]): Field[][] {
  const leads = new Map<string, Field[]>()
  for (const field of outlines.flatMap((outline) => leadingField(outline) ?? []))
    if (field.value === undefined) entryOf(leads, `${formatPath(field.path)} ${field.type}`, () => []).push(field)
  return [...leads.values()]
}

export function argumentsOf(outline: Outline): JsonObject {
  return givenFields(outline).reduce((args, { path, value }) => withValueAt(args, path, value), outline.skeleton)
}
