import { messageOf } from '#shared/errors'
import type { McpServer } from '#shared/format/settings'
import { parseServer } from '#shared/import/source'
import type { Parsed } from '../../ui/fields'

export const ADDRESS_HINT =
  'A command runs in the project’s folder and talks over stdio. A URL is reached by Streamable HTTP.'

/** A server's URL or command line, as `parseAddress` reads it back. */
export function formatAddress({ url, command = '', args = [] }: McpServer): string {
  const quoted = (word: string): string => (/^[^\s"']+$/.test(word) ? word : `"${word.replaceAll('"', `"'"'"`)}"`)
  return url ?? [command, ...args].map(quoted).join(' ')
}

/** What the earlier settings hold beside their address is kept, where it suits the new one. */
export function parseAddress(
  text: string,
  { type, env, cwd, headers, instructions }: McpServer = {},
): Parsed<McpServer> {
  try {
    const server = parseServer(text)
    const kept = server.url ? { type: type === 'sse' ? type : undefined, headers } : { env, cwd }
    const entries = Object.entries({ ...server, ...kept, instructions })
    return { value: Object.fromEntries(entries.filter(([, value]) => value !== undefined)) }
  } catch (error) {
    return { error: messageOf(error) }
  }
}
