import { once } from 'node:events'
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'

export interface Received {
  method: string
  url: string
  headers: IncomingHttpHeaders
  text: string
  body: ReturnType<typeof JSON.parse>
}

/**
 * A loopback server that records its requests. What `respond` returns is sent as JSON; where it returns nothing,
 * the response is its own to write. It does not keep the process alive.
 */
export async function startServer(respond: (request: Received, response: ServerResponse, index: number) => unknown) {
  const requests: Received[] = []
  const server = createServer(async (request, response) => {
    const sent = await text(request).catch(() => '')
    const body = request.headers['content-type']?.includes('json') && sent ? JSON.parse(sent) : undefined
    const received = { method: request.method!, url: request.url!, headers: request.headers, text: sent, body }
    const reply = await respond(received, response, requests.push(received) - 1)
    if (reply !== undefined && reply !== response)
      response.setHeader('content-type', 'application/json').end(JSON.stringify(reply))
  })
  await once(server.listen(0, '127.0.0.1').unref(), 'listening')
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  return {
    url,
    requests,
    /** A callsheet.yaml whose default model, `local`, is this server. */
    settings: (model = {}, defaults = {}) => ({
      version: 1,
      models: { local: { model: 'test-model', baseUrl: `${url}/v1`, ...model } },
      defaults: { model: 'local', ...defaults },
    }),
    close: () => void server.close().closeAllConnections(),
  }
}

/** Writes white space until the other side hangs up. */
export function flood(response: ServerResponse) {
  response.write(Buffer.alloc(1 << 20, ' '), (error) => error || flood(response))
}

let lastId = 0

/** A Chat Completions reply: text, or calls as `[name, arguments]`. String arguments go out as they are. */
export function chatReply(turn: string | [string, unknown][], finishReason?: string) {
  const toCall = ([name, args]: [string, unknown]) => ({
    id: `call_${++lastId}`,
    type: 'function',
    function: { name, arguments: typeof args === 'string' ? args : JSON.stringify(args) },
  })
  const message = typeof turn === 'string' ? { content: turn } : { content: null, tool_calls: turn.map(toCall) }
  return {
    choices: [
      {
        index: 0,
        message: { role: 'assistant', ...message },
        finish_reason: finishReason ?? (typeof turn === 'string' ? 'stop' : 'tool_calls'),
      },
    ],
    usage: { prompt_tokens: 50, completion_tokens: 10 },
  }
}

/** A model that plays these turns in every conversation, and repeats the last. */
export function startModel(...turns: (string | [string, unknown][] | object)[]) {
  return startServer(({ body }) => {
    const played = body.messages.filter((message) => message.role === 'assistant').length
    const turn = turns[Math.min(played, turns.length - 1)]
    return typeof turn === 'string' || Array.isArray(turn) ? chatReply(turn) : turn
  })
}
