import type { Readable } from 'node:stream'
import { Agent, EnvHttpProxyAgent, type Dispatcher } from 'undici'
import { megabytes } from '#shared/limits'

// Callers bound each request as a whole, so the agents' own limits are off.
const UNLIMITED = { headersTimeout: 0, bodyTimeout: 0 }
const LOOPBACK = /^(localhost|127\.\d+\.\d+\.\d+|\[::1\])$/

const direct = new Agent(UNLIMITED)
let proxied: Dispatcher | undefined

/** Obeys `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY`. A server on this machine is never reached through a proxy. */
export function dispatcherFor(url: URL): Dispatcher {
  const hasProxy = ['HTTPS_PROXY', 'https_proxy', 'HTTP_PROXY', 'http_proxy'].some((name) => process.env[name])
  return !hasProxy || LOOPBACK.test(url.hostname) ? direct : (proxied ??= new EnvHttpProxyAgent(UNLIMITED))
}

export interface HttpRequest {
  url: URL
  method: string
  headers: Record<string, string>
  body?: string
  signal: AbortSignal
  maxBytes: number
}

export interface HttpResponse {
  status: number
  headers: Record<string, string | string[] | undefined>
  text: string
}

export class TooLargeError extends Error {}

/** One request. A redirect is not followed, since it could carry a key to another host. */
export async function send({ url, method, headers, body, signal, maxBytes }: HttpRequest): Promise<HttpResponse> {
  const response = await dispatcherFor(url).request({
    origin: url.origin,
    path: url.pathname + url.search,
    method: method as Dispatcher.HttpMethod,
    headers,
    body,
    signal,
  })
  return { status: response.statusCode, headers: response.headers, text: await readUpTo(response.body, maxBytes) }
}

export async function readUpTo(stream: Readable, maxBytes: number): Promise<string> {
  const chunks: Buffer[] = []
  let size = 0
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    size += chunk.length
    if (size > maxBytes) throw new TooLargeError(`larger than the limit of ${megabytes(maxBytes)}`)
    chunks.push(chunk)
  }
  return new TextDecoder().decode(Buffer.concat(chunks))
}
