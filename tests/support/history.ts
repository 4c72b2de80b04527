import { stringify } from 'yaml'
import { tempProject, weatherTool, writeFiles } from './project'
import { chatReply, startServer, type Received } from './server'

export const askedIn = ({ body }: Received): string => body.messages.findLast(({ role }) => role === 'user').content

/** A case that expects the weather in Beijing to be looked up. Its request is its ID. */
export const weatherCase = (id: string, more = {}) => ({
  id,
  input: id,
  expect: { calls: [{ tool: 'get_weather', args: { city: 'Beijing' } }] },
  ...more,
})

export const numberedCases = (amount: number, prefix = 'good') =>
  Array.from({ length: amount }, (_, index) => weatherCase(`${prefix}-${index}`))

/** Looks up Beijing and then answers, except that for a request which holds `bad` it looks up Shanghai. */
export function weatherReply(request: Received) {
  if (request.body.messages.at(-1).role === 'tool') return chatReply('It is mild.')
  return chatReply([['get_weather', { city: askedIn(request).includes('bad') ? 'Shanghai' : 'Beijing' }]])
}

/** A project with the weather tool, whose default model is a loopback server. */
export async function weatherProject(
  cases: object[],
  respond: Parameters<typeof startServer>[0] = weatherReply,
  { model = {}, defaults = {}, files = {} } = {},
) {
  const server = await startServer(respond)
  const dir = tempProject({
    'callsheet.yaml': server.settings(model, defaults),
    'tools/get_weather.yaml': weatherTool,
    'cases/all.yaml': stringify(cases, { aliasDuplicateObjects: false }),
    ...files,
  })
  const reword = (description: string) => writeFiles(dir, { 'tools/get_weather.yaml': { ...weatherTool, description } })
  return { server, dir, reword }
}
