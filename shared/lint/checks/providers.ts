import { toToolName } from '../../import/names'
import { asText, type Json } from '../../json'
import { isChinese } from '../../language/terms'
import { count, listNames } from '../../text'
import { setting, type Remark } from '../finding'
import { withSentence } from '../prose'
import type { Parameter, Subject } from '../subject'
import type { Target } from '../targets'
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
  ollama: checkOllama,
  'llama.cpp': checkLlamaCpp,
}

/** The rules of each provider that the project uses. */
export function* checkProviders(subject: Subject, targets: Set<Target>): Generator<Remark> {
  yield* checkName(subject.name, targets)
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

function* checkOpenAi({ description, places }: Subject): Generator<Remark> {
  if (description.length > LONGEST_OPENAI_DESCRIPTION) {
    yield {
      rule: 'long-description',
      path: ['description'],
      range: [LONGEST_OPENAI_DESCRIPTION, description.length],
      message: `The description has ${count(description.length, 'character')}.`,
    }
  }
  for (const { node, path, label } of places) {
    if ([node.type].flat().includes('array') && node.items === undefined)
      yield { rule: 'array-without-items', path, message: `${label} is an array with no \`items\`.` }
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
  for (const { node, path, label } of places) {
    for (const keyword of ['$ref', 'const', 'oneOf', 'exclusiveMinimum', 'exclusiveMaximum']) {
      if (!(keyword in node)) continue
      const at = [...path, keyword]
      const changes = [{ path: at }, { path: [...path, 'enum'], value: [node.const!] }]
      const fix = keyword === 'const' && !node.enum ? { title: 'Write it as an enum of one', changes } : undefined
      yield { rule: 'unsupported-keyword', path: at, message: `${label} uses \`${keyword}\`.`, fix }
    }
  }
}

/** How to say each keyword that Ollama drops, in English and in Chinese. */
const DROPPED = {
  minimum: ['At least', '最小为'],
  maximum: ['At most', '最大为'],
  exclusiveMinimum: ['More than', '大于'],
  exclusiveMaximum: ['Less than', '小于'],
  default: ['Defaults to', '默认为'],
  format: ['Format:', '格式：'],
  pattern: ['Must match', '须匹配'],
} as const

function* checkOllama({ allParameters, description: toolDescription }: Subject): Generator<Remark> {
  for (const parameter of allParameters) {
    const { node, path, label, description } = parameter
    const unsaid = Object.entries(DROPPED).filter(([key]) => key in node && !isSaid(parameter, key, node[key]!))
    if (unsaid.length === 0) continue
    const inChinese = isChinese(description || toolDescription)
    const sentences = unsaid.map(([key, [english, chinese]]) =>
      inChinese ? `${chinese} ${asText(node[key]!)}。` : `${english} ${asText(node[key]!)}.`,
    )
    const at = [...path, 'description']
    yield {
      rule: 'dropped-keyword',
      path: at,
      message: `On Ollama, the model never sees the ${listNames(unsaid.map(([key]) => key))} of ${label}.`,
      fix: setting('Say it in the description', at, sentences.reduce(withSentence, description)),
    }
  }
}

function isSaid({ description }: Parameter, keyword: string, value: Json): boolean {
  if (typeof value === 'number')
    return (
      description
        .match(/(?<!\d)-?\d+(\.\d+)?/g)
        ?.map(Number)
        .includes(value) ?? false
    )
  if (keyword === 'default') return value === null || value === '' || /default|默认/i.test(description)
  return description.includes(asText(value)) || /format|YYYY|such as|e\.g\.|格式|例如/i.test(description)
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
