import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js'
import { createServer } from '@modelcontextprotocol/server-everything/dist/server/index.js'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer as createHttpServer, type IncomingHttpHeaders } from 'node:http'
import type { AddressInfo } from 'node:net'
import { createRequire } from 'node:module'

export const EVERYTHING_OVER_STDIO = {
  command: process.execPath,
  args: [createRequire(import.meta.url).resolve('@modelcontextprotocol/server-everything/dist/index.js'), 'stdio'],
}

/** The reference server over Streamable HTTP. Its own launcher would listen on every interface. */
export async function startEverything() {
  const sessions = new Map<string, StreamableHTTPServerTransport>()
  const headers: IncomingHttpHeaders[] = []
  const server = createHttpServer(async (request, response) => {
    headers.push(request.headers)
    const id = request.headers['mcp-session-id'] as string | undefined
    if (id) return sessions.get(id)?.handleRequest(request, response) ?? response.writeHead(404).end('No such session')
    const transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (made) => void sessions.set(made, transport),
    })
    await createServer().server.connect(transport)
    await transport.handleRequest(request, response)
  })
  await once(server.listen(0, '127.0.0.1').unref(), 'listening')
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`,
    headers,
    forgetSessions: () => sessions.clear(),
  }
}
