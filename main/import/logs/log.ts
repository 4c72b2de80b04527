// Reads a log of any kind: its records, one at a time, and then the cases that the user chose.
import { UserError } from '#shared/errors'
import { mapToolIds } from '#shared/format/references'
import type { BadItem, Found, ImportFormat } from '#shared/import/found'
import { isObject, mapStrings, own, valueAt, type Json, type JsonObject } from '#shared/json'
import { toJson } from '#shared/json-text'
import { LIMITS } from '#shared/limits'
import { entryOf } from '#shared/maps'
import { masker } from '#shared/masking'
import { count } from '#shared/text'
import { Collector } from '../collector'
import { addDefinition, SCHEMA_KEYS } from '../definitions'
import type { Entry } from '../entries'
import type { DocumentContext } from '../formats'
import { countTurns, type Conversation } from './conversation'
import { isLangfuseRecord, langfuseSpans } from './langfuse'
import { isLangSmithRun, langSmithSpans } from './langsmith'
import { casesOf } from './logged-case'
import { isOpenTelemetryRecord, openTelemetrySpans } from './opentelemetry'
import { conversationIn, isConversation } from './records'
import { secretsInText } from './secrets'
import { describeEmptyFilter, Selection } from './selection'
import { toolNameOf, Traces, type Span } from './traces'

const TRACERS: { format: ImportFormat; recognises(record: Json): boolean; spansIn(record: JsonObject): Span[] }[] = [
  { format: 'langsmith', recognises: isLangSmithRun, spansIn: langSmithSpans },
  { format: 'langfuse', recognises: isLangfuseRecord, spansIn: langfuseSpans },
  { format: 'opentelemetry', recognises: isOpenTelemetryRecord, spansIn: openTelemetrySpans },
]

export function isLogRecord(value: Json): boolean {
  return recordsIn(value).some((record) => isTraced(record) || isConversation(record))
}

function isTraced(record: Json): boolean {
  return TRACERS.some(({ recognises }) => recognises(record))
}

/** A page of an API's reply, or a trace that is saved as a list of its spans. */
function recordsIn(value: Json): Json[] {
  if (Array.isArray(value)) return value.some(isTraced) ? value : [value]
  const page = ['data', 'runs', 'traces', 'examples'].map((key) => valueAt(value, [key])).find(Array.isArray)
  return page && !isTraced(value) && page.some(isLogRecord) ? page : [value]
}

export function readLog(entries: Iterable<Entry | BadItem>, context: DocumentContext): Found {
  const collector = new Collector()
  const selection = new Selection(context)
  const traces = new Traces()
  const knownSecrets = context.secrets?.() ?? []
  const maskKnown = masker(knownSecrets)
  const sameLists = new Map<string, Json[]>()
  const toolIds = new Map<Json[], Map<string, string>>()
  const addTools = (tools: Json[], where: string): Map<string, string> =>
    entryOf(toolIds, tools, () => addDefinitions(collector, tools, where, maskKnown))
  let format: ImportFormat = 'conversations'

  const take = (conversation: Conversation, where: string): void => {
    const tools = entryOf(sameLists, toJson(conversation.tools), () => conversation.tools)
    if (tools.length > 0 && countTurns(conversation.messages) === 0 && format === 'conversations')
      return void addTools(tools, where)
    const texts: string[] = []
    mapStrings(conversation.messages, (text) => (texts.push(text), text))
    const secrets = secretsInText(texts.join('\n'))
    const maskOwn = masker(secrets)
    const mask = (text: string): string => {
      const masked = maskOwn(maskKnown(text))
      if (masked !== text)
        collector.note(
          'Keys and passwords became `[SECRET]` or their variable’s name. An argument that held one may be anything.',
        )
      return masked
    }
    const schemaOf = (name: string): JsonObject | undefined => {
      const logged = tools.find((tool) => toolNameOf(tool) === name)
      const tool = valueAt(logged, ['function']) ?? logged ?? own(context.tools, name)
      return SCHEMA_KEYS.map((key) => valueAt(tool, [key])).find(isObject)
    }
    const hasError = conversation.hasError || conversation.messages.some(({ status }) => status === 'error')
    for (const testCase of casesOf(conversation, { mask, schemaOf, maxSteps: context.maxSteps ?? Infinity }))
      selection.add({ testCase, id: conversation.id, tools, where, hasError })
  }

  for (const entry of entries) {
    const { where } = entry
    collector.attempt(where, () => {
      if ('message' in entry) throw new UserError(entry.message)
      for (const value of recordsIn(entry.value)) {
        const tracer = TRACERS.find(({ recognises }) => recognises(value))
        format = tracer?.format ?? format
        if (!tracer) collector.attempt(where, () => take(conversationIn(value), where))
        else for (const span of tracer.spansIn(value as JsonObject)) traces.add(span, where)
      }
    })
  }
  for (const { where, read } of traces.all((sentence) => collector.note(sentence)))
    collector.attempt(`the trace in ${where}`, () => take(read(), where))

  const { chosen, summary, repeats } = selection.finish()
  collector.attempt('the log', () => {
    if (chosen.length > LIMITS.cases)
      throw new UserError(
        `It gives ${count(chosen.length, 'case')}, over the limit of ${count(LIMITS.cases, 'case')}. Take a sample, or filter it.`,
      )
    for (const { testCase, id, tools, where } of chosen) {
      const ids = addTools(tools, where)
      const named = mapToolIds({ ...testCase, id: '' }, (name) => ids.get(name) ?? name)
      const { input, messages, system, now, ...rest } = named
      collector.attempt(where, () =>
        collector.addCase({
          input,
          messages,
          system,
          now,
          tools: ids.size > 0 ? [...ids.values()] : undefined,
          ...rest,
          id,
        }),
      )
    }
  })
  if (chosen.some(({ testCase }) => testCase.expect))
    collector.note('Each case expects the calls that were logged. Check that they were right.')
  if (chosen.some(({ testCase }) => !testCase.expect))
    collector.note('A request whose reply was not logged expects nothing yet.')
  if (context.errors && chosen.length === 0 && summary.cases > 0) collector.note(describeEmptyFilter(context))
  if (repeats > 0) collector.note(`Repeated requests come in once, which leaves out ${count(repeats, 'repeat')}.`)
  const found = collector.finish(format)
  if (summary.cases + found.bad.length + toolIds.size === 0) throw new UserError('The log holds no call of a model.')
  return { ...found, log: summary }
}

/** Returns their IDs by their names. */
function addDefinitions(
  collector: Collector,
  tools: Json[],
  where: string,
  maskKnown: (text: string) => string,
): Map<string, string> {
  const ids = new Map<string, string>()
  const mask = (text: string): string => masker(secretsInText(text))(maskKnown(text))
  for (const [index, item] of tools.entries()) {
    collector.attempt(`tool ${index + 1} of ${where}`, () => {
      const id = addDefinition(collector, mapStrings(item, mask))
      ids.set(collector.nameOf(id), id)
    })
  }
  return ids
}
