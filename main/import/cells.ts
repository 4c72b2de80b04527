// The calls that one row of a table expects.
import { UserError } from '#shared/errors'
import type { ExpectedCall } from '#shared/format/case'
import type { Project } from '#shared/format/project'
import { ARGUMENT_PREFIX, foldHeader, type Role } from '#shared/import/columns'
import {
  asText,
  isDeeperThan,
  isInteger,
  isNumeric,
  isObject,
  own,
  parseJson,
  type Json,
  type JsonObject,
} from '#shared/json'
import { LIMITS } from '#shared/limits'
import { whyRounded } from '#shared/numbers'
import { cursorAt, propertiesOf } from '#shared/schema/navigate'
import { typesAt } from '#shared/schema/retype'
import { clip, count, quote } from '#shared/text'

export interface Cells {
  /** True where the row has such a column, even an empty one. */
  has(role: Role): boolean
  get(role: Role): Json | undefined
  /** The filled cells that hold one argument each, by their headers. */
  arguments: [header: string, value: Json][]
}

const NO_TOOL = /^(none|no tool|n\/a|-|—|无)$/i

/** The items of a JSON list, or of a cell that separates them as people do. */
export function namesIn(cell: Json | undefined): string[] {
  const value = typeof cell === 'string' && cell.startsWith('[') ? jsonIn(cell, 'list') : cell
  const items = Array.isArray(value) ? value.map(asText) : asText(value ?? '').split(/[,;|\n，；、]/)
  return items.map((item) => item.trim()).filter(Boolean)
}

/** Undefined where the table says nothing of calls. An empty cell under the expected tool means that none is due. */
export function callsOfRow(cells: Cells, tools: Project['tools']): ExpectedCall[] | undefined {
  const listed = cells.get('calls')
  if (listed !== undefined) {
    const isJson = typeof listed !== 'string' || /^[[{]/.test(listed)
    return (isJson ? [jsonIn(listed, 'calls')].flat() : toolNames(listed)).map(callOf)
  }
  const names = toolNames(cells.get('tool'))
  const cell = cells.get('args')
  const allArgs = cell === undefined ? [] : [jsonIn(cell, 'arguments')].flat()
  if (names.length === 0) {
    const hasArguments = cells.arguments.length > 0 || allArgs.some((args) => asText(args) !== '{}')
    if (hasArguments) throw new UserError('It has arguments, and names no tool for them.')
    return cells.has('tool') || cells.has('calls') ? [] : undefined
  }
  // One tool with a list of arguments is called once for each.
  const called = names.length === 1 && allArgs.length > 1 ? allArgs.map(() => names[0]!) : names
  if (allArgs.length > 0 && allArgs.length !== called.length)
    throw new UserError(`It names ${count(names.length, 'tool')}, so its arguments must be a list of as many objects.`)
  if (cells.arguments.length > 0 && called.length > 1)
    throw new UserError('It expects several calls, so a column cannot hold one argument. Give the arguments as JSON.')
  return called.map((tool, index) => {
    const args = allArgs[index]
    if (args !== undefined && !isObject(args))
      throw new UserError(`Its arguments must be a JSON object, not ${quote(args, 40)}.`)
    if (cells.arguments.length === 0) return { tool, args }
    const { parameters = {} } = own(tools, tool) ?? Object.values(tools).find(({ name }) => name === tool) ?? {}
    return {
      tool,
      args: { ...args, ...Object.fromEntries(cells.arguments.map((item) => argumentOf(item, parameters))) },
    }
  })
}

function toolNames(cell: Json | undefined): string[] {
  return namesIn(cell).filter((name) => !NO_TOOL.test(name))
}

function jsonIn(cell: Json, noun: string): Json {
  const value = typeof cell === 'string' ? parseJson(cell) : cell
  if (value === undefined) {
    const advice = /['“”‘’]/.test(asText(cell)) ? ' JSON needs straight double quotes.' : ''
    throw new UserError(`${clipped(cell)} is not valid JSON, as its ${noun} must be.${advice}`)
  }
  // A spreadsheet writes a capital E, where programs write a small one.
  const words = typeof cell === 'string' ? cell.match(/(?<=[:[,]\s*"?)[\d.]+E\+\d+(?="?\s*[,\]}])/g) : null
  const rounded = words?.map(whyRounded).find(Boolean)
  if (rounded) throw new UserError(rounded)
  if (isDeeperThan(value, LIMITS.nesting))
    throw new UserError(`A cell is nested deeper than the limit of ${LIMITS.nesting} levels.`)
  return value
}

function clipped(cell: Json): string {
  return `\`${clip(asText(cell), 60)}\``
}

/** A call as Callsheet, LangChain or OpenAI writes it, or a tool's name alone. */
function callOf(item: Json): ExpectedCall {
  if (typeof item === 'string') return { tool: item }
  if (isObject(item) && 'tool' in item) return item as ExpectedCall
  const call = isObject(item) && isObject(item.function) ? item.function : item
  if (!isObject(call) || typeof call.name !== 'string') throw new UserError(`The call ${clipped(item)} names no tool.`)
  const args = call.args ?? call.arguments ?? call.input ?? call.parameters
  return { tool: call.name, args: args === undefined ? undefined : jsonIn(args, 'arguments') }
}

/** A cell is text, so the tool's schema says whether `007` is a number. What could be read two ways is refused. */
function argumentOf([header, cell]: [string, Json], parameters: JsonObject): [string, Json] {
  const written = header.replace(ARGUMENT_PREFIX, '')
  const properties = propertiesOf(cursorAt(parameters))
  const [key = written, schema] =
    properties.find(([name]) => name === written) ??
    properties.find(([name]) => foldHeader(name) === foldHeader(written)) ??
    []
  const types = (schema ? typesAt(schema) : []).filter((name) => name !== 'null')
  const type = types.includes('string') ? 'string' : types[0]
  const rounded = typeof cell === 'string' && !types.includes('number') && whyRounded(cell)
  if (rounded) throw new UserError(`\`${key}\`: ${rounded}`)
  if (typeof cell !== 'string' || type === undefined || type === 'string') return [key, cell]
  const value = parseJson(/^[[{]/.test(cell) ? cell : cell.normalize('NFKC').toLowerCase())
  const fits: Record<string, boolean> = {
    boolean: typeof value === 'boolean',
    number: isNumeric(value),
    integer: isInteger(value) && !/\.\d{3}$/.test(cell),
  }
  // A matcher may stand for a value of any type.
  if (own(fits, type) || (typeof value === 'object' && value !== null)) return [key, jsonIn(value!, 'argument')]
  const examples: Record<string, string> = {
    boolean: 'true or false',
    number: 'a number such as 1234.5',
    integer: 'a whole number such as 1234',
  }
  throw new UserError(`\`${key}\` is ${clipped(cell)}. Write it as ${own(examples, type) ?? `a JSON ${type}`}.`)
}
