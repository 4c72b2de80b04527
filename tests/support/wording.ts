import { chatReply, startServer } from './server'

export const lookupTool = {
  name: 'lookup',
  description: 'Looks things up.',
  parameters: { type: 'object', properties: { topic: { type: 'string' } }, required: ['topic'] },
}

/** Cases that each ask about one topic, and expect `tool` to be called with it. */
export function casesAbout(topic: string, amount: number, tool = 'lookup', extra = {}) {
  return Array.from({ length: amount }, (_, index) => ({
    id: `${topic}-${index + 1}`,
    input: `${topic} question ${index + 1}`,
    expect: { calls: [{ tool, args: { topic } }] },
    ...extra,
  }))
}

export const describing = (description: string) => ({ tools: { lookup: { description } } })

export const requestIn = (body) => body.messages.findLast(({ role }) => role === 'user').content

/**
 * A model that reacts to wording. It calls the most wordy of the tools whose definition holds the request's first
 * word, and counts four characters as a token.
 */
export function replyByWording(body) {
  const [topic] = requestIn(body).split(' ')
  const [tool] = (body.tools ?? [])
    .map((offered) => offered.function)
    .filter((definition) => JSON.stringify(definition).includes(topic))
    .sort((left, right) => right.description.length - left.description.length)
  const isDone = !tool || body.messages.at(-1).role === 'tool'
  const reply = chatReply(isDone ? 'Done.' : [[tool.name, { [tool.parameters.required[0]]: topic }]])
  return {
    ...reply,
    usage: { prompt_tokens: Math.round(JSON.stringify(body.tools ?? []).length / 4), completion_tokens: 5 },
  }
}

export const startWordingModel = () => startServer(({ body }) => replyByWording(body))
