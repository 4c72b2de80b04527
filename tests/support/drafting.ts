import { tempProject } from './project'
import { chatReply, startServer } from './server'

export const TOOLS = {
  find_order: {
    description: 'Looks up the delivery status of one customer purchase.',
    parameters: {
      type: 'object',
      properties: { number: { type: 'integer' }, detail: { enum: ['short', 'full', 'legal'], default: 'short' } },
      required: ['number'],
    },
  },
  book_trip: {
    parameters: {
      type: 'object',
      properties: {
        stops: { type: 'array', items: { $ref: '#/$defs/stop' } },
        insured: { type: 'boolean' },
        budget: { anyOf: [{ type: 'number' }, { type: 'null' }], default: null },
        note: { type: 'string' },
      },
      required: ['stops'],
      $defs: {
        stop: {
          type: 'object',
          properties: { city: { type: 'string' }, arrival: { type: 'string', format: 'date' } },
          required: ['city'],
        },
      },
    },
  },
}

const CITIES = ['Lisbon', 'Oslo', 'Nairobi', 'Quito', 'Hanoi', 'Perth', 'Turin']
const GREETINGS = ['Hi', 'Hello', 'Hey', 'Please', 'Well', 'Now', 'So', 'OK', 'Right', 'Listen', 'Look']
const GOALS = { find_order: 'track my parcel', book_trip: 'plan a journey' }

export type Stage = 'language' | 'gist' | 'reword' | 'values' | 'request' | 'tool' | 'reading'

function stageOf(system: string): Stage {
  const signs = {
    language: 'Name, in',
    gist: 'Say what a',
    reword: 'Say what this',
    values: 'Make up',
    tool: 'Which of',
    reading: 'Fill in',
  }
  return (Object.entries(signs).find(([, sign]) => system.startsWith(sign))?.[0] ?? 'request') as Stage
}

/** A writer that does as it is asked. Its requests list their details, and it reads them back from there. */
function faithfulWriter() {
  let turn = 0
  const madeUp = (key: string, { type }) => {
    turn++
    if (type !== 'string') return 7000 + turn
    return key === 'note' ? `Window seat on every train, ticket ${turn}` : CITIES[turn % CITIES.length]
  }
  const stated = (message: string, key: string, schema) => {
    const label = key.replace(/\[(\d)\]/g, (_, index) => ` ${Number(index) + 1}`).replaceAll('.', ' ')
    const text = new RegExp(`(?:, |; )${label}: ([^;]+);`).exec(message)?.[1]
    return text === undefined ? 'not said' : schema.enum?.includes('true') ? String(text === 'yes') : text
  }
  const fill = (schema, value) =>
    Object.fromEntries(Object.entries(schema.properties).map(([key, item]) => [key, value(key, item)]))
  const stages: Record<Stage, (system: string, user: string, schema) => object> = {
    language: () => ({ language: 'English' }),
    gist(_, user) {
      const goal = GOALS[/^Tool "(\w+)"/.exec(user)![1]!] ?? 'do another thing'
      return { goal, topic: goal.split(' ').at(-1) }
    },
    reword: () => ({ goal: GOALS.find_order }),
    values(_, __, schema) {
      return fill(schema, (key, item) =>
        item.items ? Array.from({ length: item.minItems }, () => madeUp(key, item.items)) : madeUp(key, item),
      )
    },
    request(system, user, schema) {
      const goal = /My goal: (.*)/.exec(system)?.[1]
      const source = /^Message: "(.*)"/.exec(user)?.[1]
      const body = goal ? `${goal}, ${/Details: (.*)/.exec(user)![1]};` : source ? `track my parcel: ${source}` : user
      return fill(schema, () => `${GREETINGS[turn++ % GREETINGS.length]}, ${body}`)
    },
    tool: (_, user, { properties: { wants } }) => ({
      wants: wants.enum.find((line) => user.includes(line.replace(/^\d+\. /, ''))) ?? wants.enum.at(-1),
    }),
    reading: (_, user, schema) => fill(schema, (key, item) => stated(user, key, item)),
  }
  return stages
}

/**
 * A project on one loopback server. Requests that offer tools go to `answer`. `meddle` may replace what the faithful writer
 * would reply: with another object, with text, or with a function that handles the response.
 */
export async function startDrafting({
  meddle = (_stage: Stage, _reply, _user: string): unknown => undefined,
  answer = (_body): unknown => chatReply('Sorry, no.'),
  tools = TOOLS as Record<string, object>,
  files = {},
} = {}) {
  const writer = faithfulWriter()
  const server = await startServer(({ body }, response) => {
    if (body.tools) return answer(body)
    const [system, user] = body.messages.map(({ content }) => content)
    const stage = stageOf(system)
    const faithful = writer[stage](system, user, body.response_format?.json_schema.schema ?? { properties: {} })
    const reply = meddle(stage, faithful, user) ?? faithful
    if (typeof reply === 'function') return reply(response)
    return chatReply(typeof reply === 'string' ? reply : JSON.stringify(reply))
  })
  const dir = tempProject({
    'callsheet.yaml': { ...server.settings(), name: 'Travel desk' },
    ...Object.fromEntries(Object.entries(tools).map(([id, tool]) => [`tools/${id}.yaml`, tool])),
    ...files,
  })
  return { dir, server }
}
