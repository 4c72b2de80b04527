// The reference job: ten tools, and cases that each expect one call. Callsheet and the bare scripts all get this.

export const CASES = 1000
export const CONCURRENCY = 16
export const RESULT = { found: true, value: 25.3 }

const TOPICS = ['weather', 'flights', 'hotels', 'trains', 'museums', 'events', 'traffic', 'prices', 'news', 'tides']

export const TOOLS = TOPICS.map((topic) => ({
  name: `get_${topic}`,
  description: `Looks up the ${topic} of one city. Use it for questions about ${topic}, and for nothing else.`,
  parameters: {
    type: 'object',
    properties: {
      city: { type: 'string', description: 'The name of the city, such as Beijing' },
      limit: { type: 'integer', minimum: 1, description: 'How many results to return' },
    },
    required: ['city'],
  },
}))

export const OPENAI_TOOLS = TOOLS.map((definition) => ({ type: 'function', function: definition }))

export function questions(amount) {
  return Array.from({ length: amount }, (_, index) => {
    const topic = TOPICS[index % TOPICS.length]
    return { input: `Tell me the ${topic} of City${index}.`, tool: `get_${topic}`, city: `City${index}` }
  })
}

/** For the bare scripts: asks every question, and fails unless each got the right call. */
export async function askAll(callFor) {
  const queue = questions(CASES).values()
  const work = async () => {
    for (const { input, tool, city } of queue) {
      const { name, args } = await callFor(input)
      if (name !== tool || args.city !== city) throw new Error(`The wrong call for: ${input}`)
    }
  }
  await Promise.all(Array.from({ length: CONCURRENCY }, work))
}
