// The files of the Berkeley Function Calling Leaderboard: questions with their tools, and accepted answers beside them.
import { UserError } from '#shared/errors'
import type { Case, ExpectedCall, Message } from '#shared/format/case'
import type { Found } from '#shared/import/found'
import { toToolName } from '#shared/import/names'
import { isObject, mapValues, own, valueAt, type Json, type JsonObject } from '#shared/json'
import { exactly } from '#shared/matchers/matcher-syntax'
import { walkSchema } from '#shared/schema/navigate'
import { Collector } from './collector'
import { listOf, readEntries, filledText, type Entries } from './entries'

const JSON_TYPES: Record<string, string> = { dict: 'object', float: 'number', tuple: 'array' }
/** Among an argument's accepted values, this one means that it may be left out. */
const LEFT_OUT = ''

export function isBfclQuestion(value: Json): boolean {
  return isObject(value) && Array.isArray(value.question) && Array.isArray(value.function)
}

export function isBfclAnswer(value: Json): boolean {
  return isObject(value) && Array.isArray(value.ground_truth) && Object.keys(value).length === 2 && 'id' in value
}

export function readBfcl(questions: Entries, answersText?: string): Found {
  const answers = answersText === undefined ? undefined : readEntries(answersText)
  const badAnswers = answers?.bad.map((item) => ({ ...item, where: `${item.where} of the answers` })) ?? []
  const collector = new Collector([...questions.bad, ...badAnswers])
  const truths = new Map(
    answers?.entries.map(({ value }) => [valueAt(value, ['id']), valueAt(value, ['ground_truth'])]),
  )
  for (const { where, value } of questions.entries) {
    collector.attempt(where, () => {
      if (!isObject(value) || !isBfclQuestion(value) || !filledText(value.id))
        throw new UserError('A question needs `id`, `question` and `function`.')
      const id = value.id as string
      const request = requestOf(value)
      const toolIds = new Map(listOf(value.function).map((declared) => addTool(collector, declared)))
      const truth = /irrelevance/.test(id) ? [] : truths.get(id)
      if (answers && !Array.isArray(truth)) throw new UserError(`The answers have nothing for \`${id}\`.`)
      if (!truth)
        collector.note('No answers were given, so these cases expect nothing yet. BFCL keeps them in possible_answer/.')
      collector.addCase({
        id,
        ...request,
        tools: [...toolIds.values()],
        tags: [id.replace(/_[\d-]+$/, '')],
        firstTurn: true,
        expect: truth ? { calls: listOf(truth).map((call) => expectedCall(call, toolIds)) } : undefined,
      })
    })
  }
  return collector.finish('bfcl')
}

function requestOf({ question }: JsonObject): Pick<Case, 'input' | 'messages'> {
  const [messages, ...laterTurns] = listOf(question)
  if (laterTurns.length > 0) throw new UserError('It has several turns, and only single-turn questions can be cases.')
  const [first, ...rest] = listOf(messages)
  const input = rest.length === 0 && isObject(first) && first.role === 'user' && filledText(first.content)
  return input ? { input } : { messages: listOf(messages) as Message[] }
}

/** Returns the name that the answers use, and the tool's ID. */
function addTool(collector: Collector, declared: Json): [name: string, id: string] {
  if (!isObject(declared) || typeof declared.name !== 'string') throw new UserError('One of its tools has no name.')
  const name = toToolName(declared.name)
  if (name !== declared.name) collector.note('Dots in tool names became underscores, since OpenAI refuses them.')
  const parameters = structuredClone(declared.parameters) as JsonObject
  for (const { node } of walkSchema(parameters)) {
    if (node.type === 'any') delete node.type
    else if (typeof node.type === 'string') node.type = own(JSON_TYPES, node.type) ?? node.type
  }
  return [declared.name, collector.addTool({ name, description: declared.description as string, parameters })]
}

function expectedCall(call: Json, toolIds: Map<string, string>): ExpectedCall {
  const [name, args] = (isObject(call) && Object.entries(call)[0]) || []
  const tool = name === undefined ? undefined : toolIds.get(name)
  if (!tool || !isObject(args)) throw new UserError('Its answer is not a call of one of its tools.')
  return { tool, args: mapValues(args, anyOf) }
}

function anyOf(accepted: Json): Json {
  if (!Array.isArray(accepted)) return exactly(accepted)
  const options = accepted.filter((value) => value !== LEFT_OUT).map(loosely)
  if (options.length === 0) return { $absent: true }
  const matcher = options.length === 1 ? options[0]! : { $oneOf: options }
  return accepted.includes(LEFT_OUT) ? { $optional: matcher } : matcher
}

function loosely(value: Json): Json {
  if (typeof value === 'string') return { $loose: value }
  if (Array.isArray(value)) return value.map(loosely)
  return isObject(value) ? mapValues(value, anyOf) : value
}
