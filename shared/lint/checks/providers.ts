import { toToolName } from '../../import/names'
import { valueAt, type JsonObject, type Path } from '../../json'
import { count } from '../../text'
import { setting, type Remark } from '../finding'
import type { Subject } from '../subject'
import type { Target } from '../targets'
import { constAsEnum } from './keywords'
import { checkOllama } from './ollama'
import { checkAnthropicStrict, checkOpenAiStrict } from './strict'

const PORTABLE_NAME = /^[A-Za-z_][\w-]{0,63}$/
const NAMES: [Target, RegExp][] = [
  ['openai', /^[\w-]{1,64}$/],
  ['anthropic', /^[\w-]{1,64}$/],
  ['gemini', /^[A-Za-z_][\w.:-]{0,127}$/],
  ['mcp', /^[\w.-]{1,128}$/],
]
const LONGEST_OPENAI_DESCRIPTION = 1024

const CHECKS: Partial<Record<Target, (subject: Subject) => Iterable<Remark>>> = {
  openai: checkOpenAi,
  'openai-strict': checkOpenAiStrict,
  anthropic: checkAnthropic,
  'anthropic-strict': checkAnthropicStrict,
  gemini: checkGemini,
  kimi: checkKimi,
  ollama: checkOllama,
  'llama.cpp': checkLlamaCpp,
}

/** The rules of each provider that the project uses. */
export function* checkProviders(subject: Subject, targets: Set<Target>): Generator<Remark> {
  yield* checkName(subject.name, targets)
  if (targets.has('openai') || targets.has('gemini')) yield* checkArrays(subject)
  for (const target of targets) yield* CHECKS[target]?.(subject) ?? []
}

function* checkName(name: string, targets: Set<Target>): Generator<Remark> {
  if (PORTABLE_NAME.test(name)) return
  const inUse = NAMES.filter(([target]) => targets.has(target))
  const isAccepted = inUse.length > 0 && inUse.every(([, pattern]) => pattern.test(name))
  const portable = toToolName(name)
  const keepsItsMeaning = !/(?![A-Za-z])\p{L}/u.test(name) && /[A-Za-z]/.test(name)
  yield {
    rule: 'tool-name',
    severity: isAccepted ? 'warning' : 'error',
    path: ['name'],
    message: `Not every provider takes the name \`${name}\`. Use up to 64 of A-Z, a-z, 0-9, _ and -, starting with a letter or _.`,
    fix: keepsItsMeaning ? setting(`Name it \`${portable}\``, ['name'], portable) : undefined,
  }
}

function* checkArrays({ places }: Subject): Generator<Remark> {
  for (const { node, path, label } of places) {
    if ([node.type].flat().includes('array') && node.items === undefined)
      yield { rule: 'array-without-items', path, message: `${label} is an array with no \`items\`.` }
  }
}

function* checkOpenAi({ description }: Subject): Generator<Remark> {
  if (description.length > LONGEST_OPENAI_DESCRIPTION) {
    yield {
      rule: 'long-description',
      path: ['description'],
      range: [LONGEST_OPENAI_DESCRIPTION, description.length],
      message: `The description has ${count(description.length, 'character')}.`,
    }
  }
}

function* checkAnthropic({ parameters, allParameters }: Subject): Generator<Remark> {
  for (const union of ['oneOf', 'anyOf', 'allOf'].filter((keyword) => keyword in parameters)) {
    const message = `The root has \`${union}\`. Move it into a property.`
    yield { rule: 'root-union', path: ['parameters', union], message }
  }
  for (const { name, path, label } of allParameters) {
    if (!/^[\w.-]{1,64}$/.test(name))
      yield { rule: 'property-name', path, message: `${label} should be up to 64 of A-Z, a-z, 0-9, _, . and -.` }
  }
}

function* checkGemini({ places }: Subject): Generator<Remark> {
  const rule = 'unsupported-keyword'
  for (const place of places) {
    const { node, path, label } = place
    for (const keyword of ['$ref', 'const', 'oneOf', 'exclusiveMinimum', 'exclusiveMaximum'].filter(
      (key) => key in node,
    )) {
      const fix = keyword === 'const' ? constAsEnum(place) : undefined
      yield { rule, path: [...path, keyword], message: `${label} uses \`${keyword}\`.`, fix }
    }
    if (Array.isArray(node.type))
      yield { rule, path: [...path, 'type'], message: `${label} has a list of types. Give one, or use \`anyOf\`.` }
    else if (node.type !== undefined && node.type !== 'object' && (node.properties ?? node.required))
      yield { rule, path: [...path, 'type'], message: `${label} has \`properties\` or \`required\`, and is no object.` }
    for (const at of booleanSchemasIn(node))
      yield {
        rule,
        path: [...path, ...at],
        message: `${label} has \`true\` or \`false\` in place of a schema, at \`${at.join('.')}\`.`,
      }
  }
}

function booleanSchemasIn(node: JsonObject): Path[] {
  const inside = (keyword: string): Path[] =>
    Object.keys(node[keyword] ?? {}).map((key) => [keyword, Array.isArray(node[keyword]) ? Number(key) : key])
  return [['items'], ...['properties', 'anyOf', '$defs'].flatMap(inside)].filter(
    (at) => typeof valueAt(node, at) === 'boolean',
  )
}

function* checkKimi({ places }: Subject): Generator<Remark> {
  const rule = 'unsupported-reference'
  for (const { node, path, label } of places) {
    if (typeof node.$ref !== 'string') continue
    if (!node.$ref.startsWith('#/$defs/'))
      yield {
        rule,
        path: [...path, '$ref'],
        message: `${label} refers to \`${node.$ref}\`. Move that schema into \`$defs\`.`,
      }
    if (node.type !== undefined)
      yield {
        rule,
        path: [...path, 'type'],
        message: `${label} has a \`type\` beside its \`$ref\`. Keep it only in the schema referred to.`,
      }
  }
}

function* checkLlamaCpp({ places }: Subject): Generator<Remark> {
  for (const { node, path, label } of places) {
    const { pattern } = node
    if (typeof pattern !== 'string') continue
    const at = [...path, 'pattern']
    const rule = 'unsupported-pattern'
    if (!/^\^.*\$$/s.test(pattern))
      yield { rule, path: at, message: `The pattern of ${label} does not start with ^ and end with $.` }
    const spelt = pattern.replace(/\[(?:\\.|[^\]\\])*\]|\\./g, (part) =>
      part === '\\d' ? '[0-9]' : part.replace(/\\./g, (escape) => (escape === '\\d' ? '0-9' : escape)),
    )
    if (spelt !== pattern)
      yield { rule, path: at, message: `The pattern of ${label} uses \\d.`, fix: setting('Write [0-9]', at, spelt) }
  }
}
