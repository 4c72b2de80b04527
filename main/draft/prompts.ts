// Short, and with all that is constant first, so that a small model on a CPU reads little for each request.
import { z } from 'zod'
import { fieldsToRead, isTime, partFields, type Written } from '#shared/draft/doubts'
import { emptyFields, givenFields, type Field, type Outline } from '#shared/draft/outline'
import type { Job } from '#shared/draft/plan'
import type { Gist } from '#shared/draft/report'
import { nameOf, says, sortOf, spokenValue } from '#shared/draft/values'
import { requestOf } from '#shared/format/case'
import { allCases, casesExpecting, type Project } from '#shared/format/project'
import { definitionOf } from '#shared/format/tool'
import { jsonObject } from '#shared/format/values'
import { asText, formatPath, mapValues, type Json, type JsonObject } from '#shared/json'
import { toJson } from '#shared/json-text'
import { spaced } from '#shared/lint/prose'
import { parseNumber } from '#shared/numbers'
import { cursorAt, propertiesOf } from '#shared/schema/navigate'
import { clip } from '#shared/text'
import type { Prompt } from '../models/writer'
import { isChineseName, phrasesIn } from './phrases'

/** The arguments of `Writer.write`. */
export type Question<Answer> = [prompt: Prompt, schema: z.ZodType<Answer>, replySchema?: JsonObject]

const MAKING_UP = 'Make up realistic sample data for fields of a form. Reply as JSON.'

const MOST_CHOICES_SHOWN = 30
const MOST_FIELDS_SHOWN = 12
const MOST_VALUES_LISTED = 8
/** Below this, the tool's inputs and results must tell what it is for. */
const SHORT_DESCRIPTION = 40

const text = z.string().trim().min(1)
const message = z.object({ message: text })
const lines = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join('\n')
const labelOf = ({ path }: Field): string => formatPath(path)

/** The users' own requests tell best, and then what the project says to its model. */
export function languageSample(project: Project): string {
  const requests = allCases(project).slice(0, 5).map(requestOf).join(' ').trim()
  const descriptions = Object.entries(project.tools).map(([id, tool]) => tool.description ?? spaced(id))
  return requests || [project.settings.system ?? '', ...descriptions].map((part) => clip(part, 80)).join(' ')
}

export function askLanguage(sample: string): Question<{ language: string }> {
  const system = 'Name, in English, the language of the text. Reply as JSON: {"language": "..."}'
  return [
    { system, user: toJson(clip(sample, 160)) },
    z.object({ language: text.refine((name) => /^(?!unknown|none)[\p{L} ()-]{2,30}$/iu.test(name)) }),
  ]
}

export function askGist(project: Project, id: string, language: string, showsExample = true): Question<Gist> {
  const tool = project.tools[id]!
  const { name, description, parameters } = definitionOf(id, tool)
  const result = tool.fixtures?.find((fixture) => fixture.result !== undefined)?.result
  const example = casesExpecting(project, id).find(({ input, writtenBy }) => input && !writtenBy)?.input
  const system = lines(
    `Say what a person wants who needs this tool, in everyday ${language}. Keep it general: list no kinds, and name no inputs. Reply as JSON.`,
    showsExample && 'Example. Tool "rides_book": "Reserves a taxi or a van to a given address at a given time."',
    toJson(showsExample ? phrasesIn(language).exampleGist : { goal: 'a verb and its object', topic: 'a noun' }),
  )
  const inputs = propertiesOf(cursorAt(parameters)).map(([key]) => key)
  const others = Object.keys(project.tools).filter((other) => other !== id)
  const user = lines(
    `Tool ${toJson(name)}: ${toJson(clip(description, 600))}`,
    description.length < SHORT_DESCRIPTION && `Inputs: ${clip(inputs.join(', '), 200)}`,
    description.length < SHORT_DESCRIPTION &&
      others.length > 0 &&
      `The app’s other tools: ${clip(others.join(', '), 120)}`,
    description.length < SHORT_DESCRIPTION && result !== undefined && `A result: ${clip(toJson(result), 120)}`,
    example && `A request: ${toJson(clip(example, 120))}`,
  )
  return [{ system, user }, z.object({ goal: text, topic: text })]
}

export function askOtherWords(goal: string, language: string): Question<{ goal: string }> {
  const system = `Say what this person wants as they would tell a friend, in other words, in ${language}. Be as short. Reply as JSON: {"goal": "..."}`
  return [{ system, user: toJson(goal) }, z.object({ goal: text })]
}

function describeForm(fields: Field[], gist: Gist, language: string, now: string): string {
  const legend = fields.map((field) => {
    const { type, rules, description, fallback } = field
    // Told of a value that means "any", a small model gives that one.
    const sentences = description
      .split(/(?<=[.。])\s/)
      .filter((part, index) => index === 0 || typeof fallback !== 'string' || !says(part, fallback))
    const demands = Object.entries(rules).map(([keyword, rule]) => `${keyword} ${asText(rule)}`)
    const about = [clip(sentences.join(' '), 200), type !== 'string' && type, ...demands].filter(Boolean)
    return `Field ${labelOf(field)}: ${about.join(', ') || 'text'}`
  })
  return lines(`Form: ${gist.goal}. Language: ${language}.${fields.some(isTime) ? ` Today is ${now}.` : ''}`, ...legend)
}

function valueSchema({ type }: Field): z.ZodType<Json> {
  return type === 'integer' ? z.int() : type === 'number' ? z.number() : text
}

export function askList(field: Field, amount: number, gist: Gist, language: string, now: string): Question<Json[]> {
  const [key, length] = [labelOf(field), Math.min(amount, MOST_VALUES_LISTED)]
  const user = lines(
    describeForm([field], gist, language, now),
    `Give ${length} different values for ${toJson(key)}, and nothing else: {${toJson(key)}: [...]}`,
  )
  const schema = z.object({ [key]: z.array(valueSchema(field)).min(1) }).transform((reply) => reply[key]!)
  const list = { type: 'array', items: { type: field.type }, minItems: length, maxItems: length }
  return [{ system: MAKING_UP, user }, schema, objectOf({ [key]: list })]
}

export function askValues(outline: Outline, gist: Gist, language: string, now: string): Question<JsonObject> {
  const wanted = emptyFields(outline)
  const known = givenFields(outline).filter((field) => !wanted.includes(field))
  const user = lines(
    describeForm(wanted, gist, language, now),
    known.length > 0 &&
      `It goes with ${toJson(Object.fromEntries(known.map((field) => [labelOf(field), field.value])))}`,
    `Give one value for each: {${wanted.map((field) => `${toJson(labelOf(field))}: ...`).join(', ')}}`,
  )
  const schema = z.object(Object.fromEntries(wanted.map((field) => [labelOf(field), valueSchema(field)])))
  return [{ system: MAKING_UP, user }, schema]
}

function objectOf(properties: JsonObject): JsonObject {
  return { type: 'object', properties, required: Object.keys(properties), additionalProperties: false }
}

/** A description is shown only where the name and the value do not speak for themselves. */
function hintOf(field: Field): string {
  const isPlain =
    field.type === 'string' &&
    nameOf(field).length > 3 &&
    !field.choices?.some((choice) => asText(choice).length < 3 && /^\w+$/.test(asText(choice)))
  return isPlain || !field.description ? '' : ` (${clip(field.description.split(/(?<=[.。])\s/)[0]!, 80)})`
}

export function askRequest(
  job: Job,
  gist: Gist,
  rival: Gist | undefined,
  language: string,
): Question<{ message: string }> {
  const reply = `Write in ${language}. Reply as JSON: {"message": "..."}`
  const { voices, between, nearMisses, exampleRequest } = phrasesIn(language)
  const voice = voices[job.turn % voices.length]!
  if (job.source) {
    const system =
      'Say the message in other words, in its own language. Keep its meaning, and every name and number. Reply as JSON: {"message": "..."}'
    return [{ system, user: `Message: ${toJson(job.source.input)}\nStyle: ${voice}` }, message]
  }
  if (job.kind === 'near-miss') {
    const angle = nearMisses[(job.turn + Math.floor(job.turn / 10)) % nearMisses.length]!.replace(
      'TOPIC',
      () => gist.topic,
    )
    const system = `Write one short sentence in ${language}. Reply as JSON: {"sentence": "..."}`
    return [{ system, user: angle }, z.object({ sentence: text }).transform(({ sentence }) => ({ message: sentence }))]
  }
  const { stated } = partFields(job)
  const details = stated.map((field) => {
    const spoken = spokenValue(field, isChineseName(language))
    const value = /^(true|false)$/i.test(spoken)
      ? /^t/i.test(spoken)
        ? 'yes'
        : 'no'
      : sortOf(field) === 'prose'
        ? toJson(spoken)
        : spoken
    return `${spaced(field.path.map((step) => (typeof step === 'number' ? step + 1 : step)).join(' '))}${hintOf(field)}: ${value}`
  })
  const system = lines(
    `Write one short sentence from me to a chat assistant. Say every detail in natural words, and add no other detail, such as a time or a place. ${reply}`,
    'Example. Goal: book a taxi. Details: to: Main Station; shared: no',
    toJson({ message: exampleRequest }),
    `My goal: ${gist.goal}`,
  )
  const user = lines(
    `Details: ${details.join('; ') || 'none'}`,
    job.kind === 'between-tools' && rival ? `Style: ${between.replace('TOPIC', () => rival.topic)}` : `Style: ${voice}`,
  )
  return [{ system, user }, message]
}

/** The second reading sees the request alone, and no tool as the model under test does. It answers with a tool's ID, or null. */
export function askTool({ input }: Written, gists: Map<string, Gist>, language: string): Question<string | null> {
  const { chat } = phrasesIn(language)
  const goals = [...gists.values()].map(({ goal }) => goal)
  // Without numbers, a small model gives one answer for all the tools that are alike.
  const options = [
    ...Array.from(gists, ([id, { goal }]) => ({
      id,
      label: goals.indexOf(goal) === goals.lastIndexOf(goal) ? goal : `${goal} (${id})`,
      covers: '',
    })),
    { id: null, label: chat[0], covers: chat[1] },
  ].map((option, index) => ({ ...option, number: String(index + 1), reply: `${index + 1}. ${option.label}` }))
  const system = lines(
    'Which of these does the message ask for? Reply as JSON: {"wants": "..."}',
    ...options.map(({ reply, covers }) => reply + covers),
  )
  // An endpoint that cannot hold a reply to the list may give any part of a line.
  const meanings = new Map(
    options.flatMap(({ id, number, label, covers, reply }) =>
      [number, label, label + covers, reply, reply + covers].map((spelling) => [spelling, id] as const),
    ),
  )
  const schema = z
    .object({ wants: z.coerce.string().refine((wants) => meanings.has(wants)) })
    .transform(({ wants }) => meanings.get(wants) ?? null)
  return [{ system, user: toJson(input) }, schema, objectOf({ wants: { enum: options.map(({ reply }) => reply) } })]
}

export function askStatedValues(job: Written, language: string): Question<JsonObject> {
  const { notSaid } = phrasesIn(language)
  const fields = fieldsToRead(job)
  // The whole form is shown, so that it stays the same from one draft to the next.
  const shown = job.outline!.fields.filter((field, index) => index < MOST_FIELDS_SHOWN || fields.includes(field))
  const legend = shown.map((field) => {
    const { choices = [], type } = field
    const isListed = choices.length > 0 && choices.length <= MOST_CHOICES_SHOWN
    return `- ${labelOf(field)}${hintOf(field)}: ${isListed ? choices.map(asText).join(', ') : type}`
  })
  const system = lines(
    `Fill in the form with only what the message itself says. Do not answer the message, or add what you know. For all else write "${notSaid}". Reply as JSON.`,
    `Example. "Which cabs go to Main Station?" {"to": "Main Station", "driver": "${notSaid}", "size": "${notSaid}"}`,
    ...legend,
  )
  // All are text: a small model opens a quote before it knows the value, and could then no longer write null.
  const schemaOf = ({ choices }: Field): JsonObject =>
    choices
      ? { enum: [notSaid, ...choices.map(asText)] }
      : { type: 'string', maxLength: job.input.length + notSaid.length }
  const properties = Object.fromEntries(fields.map((field) => [labelOf(field), schemaOf(field)]))
  const valueOf = (value: Json, label: string): Json => {
    const isNumber = fields.some((field) => labelOf(field) === label && ['integer', 'number'].includes(field.type))
    return value === notSaid ? null : ((isNumber ? parseNumber(asText(value).replace(/[^\d.-]/g, '')) : value) ?? value)
  }
  const schema = jsonObject.transform((read) => mapValues(read, valueOf))
  return [
    { system, user: lines(toJson(job.input), `Keys: ${fields.map(labelOf).join(', ')}`) },
    schema,
    objectOf(properties),
  ]
}
