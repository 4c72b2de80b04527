import { messageOf } from '#shared/errors'
import { failureMessage, outcomeOfReply } from '#shared/http/reply'
import { buildRequest, prepareArguments, type BuiltRequest } from '#shared/http/request'
import { toJson } from '#shared/json-text'
import { LIMITS } from '#shared/limits'
import { clip } from '#shared/text'
import { TooLargeError, type HttpRequest, type HttpResponse } from '../system/network'
import type { SecretReader } from '../system/secret-reader'
import type { BodyCall, LiveBody, Outcome } from './bodies'

const MOST_REDIRECTS = 5
const MOST_CACHED = 500
const LOGGED_CHARACTERS = 2000

type Send = (request: HttpRequest) => Promise<HttpResponse>

/** Runs `http` bodies, here and in exported code. */
export class HttpBody implements LiveBody {
  #secrets: SecretReader
  #send: Send
  /** By request, the oldest first. */
  #cache = new Map<string, { response: HttpResponse; fetchedAt: number }>()

  constructor(secrets: SecretReader, send: Send) {
    this.#secrets = secrets
    this.#send = send
  }

  async call({ tool, args: given, timeoutMs, signal }: BodyCall): Promise<Outcome> {
    const http = tool.http!
    const args = prepareArguments(http, given)
    const request = buildRequest(http, args, (name) => this.#secrets.require(name))
    const logs = (what: string): string => `${request.method} ${request.url}\n${what}\n`
    const timeout = AbortSignal.timeout(timeoutMs)
    try {
      const cached = this.#cached(request, http.cacheSeconds)
      const { status, text, headers } =
        cached ?? (await this.#fetch(request, http.cacheSeconds, AbortSignal.any([signal, timeout])))
      const outcome = outcomeOfReply(tool, { status, text, retryAfter: headers['retry-after']?.toString() }, args)
      return { ...outcome, logs: logs(`${status}${cached ? ' (cached)' : ''} ${clip(text, LOGGED_CHARACTERS)}`) }
    } catch (error) {
      signal.throwIfAborted()
      if (error instanceof TooLargeError) return { error: `The result is ${error.message}.` }
      const failure = timeout.aborted ? 'timeout' : 'no connection'
      return { error: failureMessage(tool, failure, args), logs: logs(messageOf(error)) }
    }
  }

  close(): void {
    this.#cache.clear()
  }

  #cached(request: BuiltRequest, seconds = 0): HttpResponse | undefined {
    const entry = this.#cache.get(toJson(request))
    return entry && Date.now() - entry.fetchedAt < seconds * 1000 ? entry.response : undefined
  }

  async #fetch(request: BuiltRequest, cacheSeconds: number | undefined, signal: AbortSignal): Promise<HttpResponse> {
    const received = await fetchWithinOrigin(request, signal, this.#send)
    // Before it is cut to a length, which could leave half a secret.
    const response = { ...received, text: this.#secrets.mask(received.text) }
    if (cacheSeconds && response.status < 300) {
      if (this.#cache.size >= MOST_CACHED) this.#cache.delete(this.#cache.keys().next().value!)
      this.#cache.set(toJson(request), { response, fetchedAt: Date.now() })
    }
    return response
  }
}

/**
 * Follows a GET's redirects, and the 303 by which a service points at what a write has made. Only on the same origin,
 * since the headers may hold a secret.
 */
async function fetchWithinOrigin(
  request: BuiltRequest,
  signal: AbortSignal,
  send: Send,
  redirects = 0,
): Promise<HttpResponse> {
  const from = new URL(request.url)
  const headers = { 'user-agent': 'Callsheet', ...request.headers }
  const response = await send({ ...request, url: from, headers, signal, maxBytes: LIMITS.resultBytes })
  const { status } = response
  const { location } = response.headers
  const isRedirect = request.method === 'GET' ? status >= 300 && status < 400 : status === 303
  const url = isRedirect && typeof location === 'string' && new URL(location, from)
  if (!url || redirects === MOST_REDIRECTS || url.origin !== from.origin) return response
  const followed = fetchWithinOrigin(
    { ...request, url: url.href, method: 'GET', body: undefined },
    signal,
    send,
    redirects + 1,
  )
  // The write was made, whatever becomes of reading about it.
  return request.method === 'GET'
    ? followed
    : followed.then(
        (made) => (made.status < 300 ? made : response),
        () => response,
      )
}
