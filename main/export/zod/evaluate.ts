import { parse, parseExpression, type ParserOptions } from '@babel/parser'
import type * as t from '@babel/types'
import { z } from 'zod'
import { messageOf, UserError } from '#shared/errors'
import { isObject } from '#shared/json'

const words = (list: string): Set<string> => new Set(list.split(/\s+/))

// Only these are ever called. They build schemas from data, and none parses a value or takes a function.
const BUILDERS =
  words(`any array base64 boolean cidrv4 cidrv6 cuid cuid2 discriminatedUnion e164 email emoji enum float32
  float64 guid hostname httpUrl int int32 intersection ipv4 ipv6 jwt literal looseObject nanoid null nullable nullish number
  object optional partialRecord record strictObject string tuple uint32 ulid union unknown url uuid uuidv4 uuidv7 xor
  iso.date iso.datetime iso.duration iso.time coerce.boolean coerce.number coerce.string`)
const METHODS = words(`and array base64 catchall date datetime default describe duration email endsWith exclude extend
  extract finite gt gte includes int length loose lt lte max merge meta min multipleOf negative nonempty nonnegative
  nonpositive nullable nullish omit optional or partial passthrough pick positive prefault readonly regex required rest safe
  startsWith step strict strip time url uuid`)
/** These only act while parsing, so a JSON Schema has no trace of them. */
const UNSENT = words('brand catch check overwrite pipe refine superRefine toLowerCase toUpperCase transform trim')

const SYNTAX: ParserOptions = { sourceType: 'module', plugins: ['typescript'], attachComment: false }
const LONGEST_SOURCE = 1_000_000
/** Each name may be used twice by the next, so a short text can stand for a vast schema. */
const MOST_STEPS = 200_000

/**
 * Builds the schema that Zod source describes, without running it: the syntax tree is walked, and only literals,
 * constants and Zod's own builders have any meaning. `dropped` names the methods that were passed over.
 */
export function evaluateZod(source: string): { schema: z.ZodType; dropped: string[] } {
  if (source.length > LONGEST_SOURCE) throw new UserError('That is more than a million characters of Zod.')
  const reader = new ZodReader()
  const value = reader.evaluate(reader.findSchema(parseSource(source)))
  // MCP's `inputSchema` is the bare shape of an object.
  const isShape = isObject(value) && Object.values<unknown>(value).every((item) => item instanceof z.ZodType)
  const schema = value instanceof z.ZodType ? value : isShape ? z.object(value as never) : undefined
  if (!schema) throw new UserError('That is not a Zod schema. Paste one such as z.object({ city: z.string() }).')
  return { schema, dropped: [...reader.dropped] }
}

function parseSource(source: string): t.Node[] {
  try {
    // As a statement, a bare `{ city: z.string() }` would be a block.
    return source.trimStart().startsWith('{') ? [parseExpression(source, SYNTAX)] : parse(source, SYNTAX).program.body
  } catch (error) {
    throw new UserError(messageOf(error).replace(/^(.*?)\.? \((\d+):\d+\)$/s, 'Line $2: $1.'))
  }
}

function refuse(node: t.Node, message: string): never {
  throw new UserError(`Line ${node.loc!.start.line}: ${message}`)
}

function keyOf(key: t.Node, isComputed: boolean): string {
  if (key.type === 'StringLiteral' || key.type === 'NumericLiteral') return String(key.value)
  return key.type === 'Identifier' && !isComputed ? key.name : refuse(key, 'A key must be written out.')
}

/** `z.iso.date` as text, where the node is nothing but names and dots. */
function dottedName(node: t.Node): string | undefined {
  if (node.type === 'Identifier') return node.name
  const owner = node.type === 'MemberExpression' && dottedName(node.object)
  return owner ? `${owner}.${keyOf(node.property, node.computed)}` : undefined
}

/** The `schema` in the options of a pasted `tool(handler, options)` or `new DynamicStructuredTool(options)`. */
function schemaOption(node: t.Node): t.Node | undefined {
  if (node.type !== 'CallExpression' && node.type !== 'NewExpression') return undefined
  const options = node.arguments.at(-1)
  if (!/tool$/i.test(dottedName(node.callee) ?? '') || options?.type !== 'ObjectExpression') return undefined
  return options.properties
    .filter((property) => property.type === 'ObjectProperty')
    .find(({ key, computed }) => ['schema', 'parameters', 'inputSchema'].includes(keyOf(key, computed)))?.value
}

class ZodReader {
  readonly dropped = new Set<string>()
  #constants = new Map<string, t.Node>()
  #values = new Map<string, { value: unknown; steps: number } | 'under way'>()
  #steps = 0

  /** The constant named `schema`, or else the last expression or constant. Imports and types are passed over. */
  findSchema(statements: t.Node[]): t.Node {
    let last: t.Node | undefined
    for (const statement of statements) {
      const isExport = statement.type === 'ExportNamedDeclaration' || statement.type === 'ExportDefaultDeclaration'
      const node = isExport
        ? statement.declaration
        : statement.type === 'ExpressionStatement'
          ? statement.expression
          : statement
      if (node?.type === 'VariableDeclaration') {
        for (const { id, init } of node.declarations)
          if (id.type === 'Identifier' && init) this.#constants.set(id.name, (last = init))
      } else if (node?.type.endsWith('Expression') || node?.type === 'Identifier') last = node
    }
    if (!last) throw new UserError('There is no schema yet. Write one such as z.object({ city: z.string() }).')
    return this.#constants.get('schema') ?? schemaOption(last) ?? last
  }

  evaluate(node: t.Node): unknown {
    if (++this.#steps > MOST_STEPS) refuse(node, 'The schema is too large.')
    switch (node.type) {
      case 'StringLiteral':
      case 'NumericLiteral':
      case 'BooleanLiteral':
        return node.value
      case 'NullLiteral':
        return null
      case 'RegExpLiteral':
        if (/[ims]/.test(node.flags))
          refuse(node, `A JSON Schema pattern has no flags, so /…/${node.flags} would mean something else.`)
        return new RegExp(node.pattern, node.flags)
      case 'TemplateLiteral':
        return node.quasis
          .map(
            ({ value }, index) => value.cooked + (node.expressions[index] ? this.#text(node.expressions[index]) : ''),
          )
          .join('')
      case 'BinaryExpression': {
        const left = this.evaluate(node.left)
        if (node.operator !== '+' || typeof left !== 'string') break
        return left + this.#text(node.right)
      }
      case 'UnaryExpression':
        if (node.operator !== '-') break
        return -Number(this.#text(node.argument))
      case 'TSAsExpression':
      case 'TSSatisfiesExpression':
        return this.evaluate(node.expression)
      case 'ArrayExpression':
        return node.elements.flatMap((item) =>
          item?.type === 'SpreadElement' ? this.evaluate(item.argument) : [item && this.evaluate(item)],
        )
      case 'ObjectExpression':
        return Object.fromEntries(node.properties.flatMap((property) => this.#entries(property)))
      case 'Identifier':
        return node.name === 'undefined' ? undefined : this.#constant(node)
      case 'MemberExpression': {
        const owner = this.evaluate(node.object)
        if (owner instanceof z.ZodObject && keyOf(node.property, node.computed) === 'shape') return owner.shape
        break
      }
      case 'CallExpression':
        return this.#call(node)
    }
    return refuse(node, 'Pasted code is never run. Only literals, constants and Zod’s own builders can be read.')
  }

  #text(node: t.Node): string {
    const value = this.evaluate(node)
    const text =
      typeof value === 'string' || typeof value === 'number'
        ? String(value)
        : refuse(node, 'Text or a number is due here.')
    return text.length > LONGEST_SOURCE ? refuse(node, 'The text is too long.') : text
  }

  #entries(property: t.ObjectExpression['properties'][number]): [string, unknown][] {
    if (property.type === 'ObjectMethod')
      return refuse(property, 'A method or getter cannot be read. Write a recursive schema as JSON Schema.')
    if (property.type === 'ObjectProperty')
      return [[keyOf(property.key, property.computed), this.evaluate(property.value)]]
    const spread = this.evaluate(property.argument)
    return isObject(spread) && !(spread instanceof z.ZodType)
      ? Object.entries(spread)
      : refuse(property, 'Only a plain object can be spread here.')
  }

  #constant(node: t.Identifier): unknown {
    const { name } = node
    const known = this.#values.get(name)
    if (known === 'under way') refuse(node, `\`${name}\` refers to itself. Write a recursive schema as JSON Schema.`)
    if (known) {
      this.#steps += known.steps
      return known.value
    }
    const before = this.#steps
    this.#values.set(name, 'under way')
    const value = this.evaluate(
      this.#constants.get(name) ?? refuse(node, `\`${name}\` is not defined here. Paste its definition too.`),
    )
    this.#values.set(name, { value, steps: this.#steps - before })
    return value
  }

  #call(node: t.CallExpression): unknown {
    const { callee } = node
    if (callee.type !== 'MemberExpression')
      return refuse(node, 'Pasted code is never run, so only Zod’s own functions can be called.')
    const name = keyOf(callee.property, callee.computed)
    const [, builder] = /^z\.(.+)/.exec(dottedName(callee) ?? '') ?? []
    if (builder && !BUILDERS.has(builder))
      refuse(node, `\`z.${builder}()\` has no form in JSON Schema that can be read here.`)
    const owner: unknown = builder ? (builder.startsWith('iso.') ? z.iso : z) : this.evaluate(callee.object)
    if (!builder) {
      if (!(owner instanceof z.ZodType))
        refuse(callee.property, `\`.${name}()\` is called on something other than a schema.`)
      if (UNSENT.has(name)) return this.dropped.add(name) && owner
      if (!METHODS.has(name) || !(name in owner))
        refuse(callee.property, `\`.${name}()\` is not a method of this schema that can be read here.`)
    }
    const args = node.arguments.map((argument) => this.evaluate(argument))
    try {
      return (owner as Record<string, (...args: unknown[]) => unknown>)[name]!(...args)
    } catch (error) {
      return refuse(callee.property, `Zod refuses the arguments of \`${name}()\`: ${messageOf(error)}.`)
    }
  }
}
