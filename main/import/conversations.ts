// Request bodies and logged conversations. What the assistant did after a request becomes what the case expects.
import { UserError } from '#shared/errors'
import { textOf, type Case, type ExpectedCall, type Message } from '#shared/format/case'
import type { Fixture } from '#shared/format/tool'
import type { Found } from '#shared/import/found'
import { caseIdFor } from '#shared/import/names'
import { asText, isObject, parseJson, valueAt, type Json, type JsonObject } from '#shared/json'
import { exactly } from '#shared/matchers/matcher-syntax'
import { quote } from '#shared/text'
import { Collector } from './collector'
import { addDefinition, definitionsIn } from './definitions'
import { filledText, type Entries } from './entries'
import { messagesIn, type LoggedCall } from './messages'

/** Where logs, batch files and proxies keep the request. */
const REQUESTS = [[], ['request', 'body'], ['request'], ['body'], ['params']]

export function isMessage(value: Json): boolean {
  return (
    isObject(value) && typeof value.role === 'string' && ['content', 'tool_calls', 'parts'].some((key) => key in value)
  )
}

export function isConversation(value: Json): boolean {
  return requestIn(value) !== undefined && valueAt(value, ['expect']) === undefined
}

function requestIn(value: Json): JsonObject | undefined {
  if (Array.isArray(value)) return value.some(isMessage) ? { messages: value } : undefined
  return REQUESTS.map((path) => valueAt(value, path))
    .filter(isObject)
    .find(
      (request) =>
        Array.isArray(request.messages ?? request.contents) ||
        // `input` is also a column of plain records, which list no definitions.
        (request.input !== undefined && (definitionsIn(request)?.some(isObject) || Array.isArray(request.input))),
    )
}

export function readConversations({ entries, bad }: Entries): Found {
  const collector = new Collector(bad)
  for (const { where, value } of entries) {
    collector.attempt(where, () => {
      const request = requestIn(value)
      if (!request) throw new UserError('It has no `messages`.')
      const toolIds = addTools(collector, request, where)
      const response = valueAt(value, ['response', 'body']) ?? valueAt(value, ['response']) ?? value
      const messages = messagesIn(request, response)
      const requests = messages.flatMap(({ role }, index) => (role === 'user' ? [index] : []))
      if (requests.length === 0 && toolIds.size === 0) throw new UserError('It has no message from a user.')
      const name = filledText(valueAt(value, ['custom_id'])) ?? filledText(valueAt(value, ['id']))
      for (const [turn, start] of requests.entries()) {
        const reply = messages.slice(start + 1, requests[turn + 1])
        if (turn < requests.length - 1 && !reply.some((message) => message.tool_calls)) continue
        collector.addCase({
          id: name ?? caseIdFor(textOf(messages[start]!)),
          ...opening(messages.slice(0, start + 1)),
          tools: toolIds.size > 0 ? [...toolIds.values()] : undefined,
          ...expectation(reply, (toolName) => toolIds.get(toolName) ?? toolName),
        })
        if (reply.length > 0)
          collector.note('Each case expects the calls that were logged. Check that they were right.')
      }
    })
  }
  return collector.finish('conversations')
}

/** Returns their IDs by their names. */
function addTools(collector: Collector, request: JsonObject, where: string): Map<string, string> {
  const ids = new Map<string, string>()
  for (const [index, item] of (definitionsIn(request) ?? []).entries()) {
    collector.attempt(`tool ${index + 1} of ${where}`, () => {
      const id = addDefinition(collector, item)
      ids.set(collector.nameOf(id), id)
    })
  }
  return ids
}

function opening(messages: Message[]): Pick<Case, 'system' | 'input' | 'messages'> {
  const [first] = messages
  const system = first?.role === 'system' || first?.role === 'developer' ? textOf(first) : undefined
  const rest = system === undefined ? messages : messages.slice(1)
  const input = rest.length === 1 ? rest[0]!.content : undefined
  return typeof input === 'string' ? { input, system } : { messages: rest, system }
}

/** Logged results become the case's fixtures, so that the later steps can be reached without the real tools. */
function expectation(
  reply: Message[],
  idOf: (name: string) => string,
): Pick<Case, 'expect' | 'fixtures' | 'firstTurn'> {
  if (reply.length === 0) return {}
  const steps = reply.flatMap((message) => (message.tool_calls ? [message.tool_calls] : []))
  const results = reply.filter(({ role }) => role === 'tool')
  const calls: ExpectedCall[] = []
  const fixtures = new Map<string, Fixture[]>()
  for (const [index, step] of steps.entries()) {
    for (const call of step) {
      const tool = idOf(call.function.name)
      const args = exactly(argumentsOf(call))
      calls.push({ tool, step: steps.length > 1 ? index + 1 : undefined, args })
      const at = results.findIndex((message) => message.tool_call_id === call.id)
      const [result] = at < 0 ? [] : results.splice(at, 1)
      if (result) fixtures.set(tool, [...(fixtures.get(tool) ?? []), { when: args, result: textOf(result) }])
    }
  }
  // A log that ends at the first calls says nothing of what should follow them.
  if (fixtures.size === 0) return { expect: { calls }, firstTurn: steps.length === 1 || undefined }
  return { expect: { calls }, fixtures: Object.fromEntries(fixtures) }
}

function argumentsOf({ function: { name, arguments: text = '{}' } }: LoggedCall): JsonObject {
  const args = parseJson(asText(text))
  if (!isObject(args))
    throw new UserError(`The arguments of its call of \`${name}\` are not a JSON object: ${quote(text, 60)}.`)
  return args
}
