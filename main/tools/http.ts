import { failureMessage, shapeReply } from '#shared/http/reply'
import { buildRequest, prepareArguments, type BuiltRequest } from '#shared/http/request'
import { LIMITS } from '#shared/limits'
import { send, TooLargeError, type HttpResponse } from '../workspace/network'
import type { Workspace } from '../workspace/workspace'
import type { BodyCall, LiveBody, Outcome } from './bodies'

const MOST_REDIRECTS = 5

/** Runs `http` bodies. */
export class HttpBody implements LiveBody {
  #workspace: Workspace
  #cache = new Map<string, { text: string; fetchedAt: number }>()

  constructor(workspace: Workspace) {
    this.#workspace = workspace
  }

  async call({ tool, args: given, timeoutMs, signal }: BodyCall): Promise<Outcome> {
    const http = tool.http!
    const args = prepareArguments(http, given)
    const request = buildRequest(http, args, (name) => this.#workspace.secrets.require(name))
    if (!/^https?:\/\//i.test(request.url) || !URL.canParse(request.url))
      return { error: `The tool's URL, ${http.url}, is not an http or https address.` }
    const fail = (failure: string): Outcome => ({ error: failureMessage(http, failure, args) })

    const key = JSON.stringify(request)
    let reply = this.#cache.get(key)
    if (!reply || Date.now() - reply.fetchedAt >= (http.cacheSeconds ?? 0) * 1000) {
      const timeout = AbortSignal.timeout(timeoutMs)
      try {
        const { status, text } = await fetchWithinOrigin(request, AbortSignal.any([signal, timeout]))
        if (status >= 300) return fail(String(status))
        reply = { text, fetchedAt: Date.now() }
      } catch (error) {
        signal.throwIfAborted()
        if (error instanceof TooLargeError) return { error: `The result is ${error.message}.` }
        return fail(timeout.aborted ? 'timeout' : 'no connection')
      }
      if (http.cacheSeconds) this.#cache.set(key, reply)
    }
    const result = shapeReply(http, reply.text, args)
    return result === undefined ? fail('empty') : { result }
  }

  close(): void {
    this.#cache.clear()
  }
}

/** Follows a GET's redirects on the same origin only, since its headers may hold a secret. */
async function fetchWithinOrigin(request: BuiltRequest, signal: AbortSignal): Promise<HttpResponse> {
  let url = new URL(request.url)
  for (let redirects = 0; ; redirects++) {
    const headers = { 'user-agent': 'Callsheet', ...request.headers }
    const response = await send({ ...request, headers, url, signal, maxBytes: LIMITS.resultBytes })
    const { location } = response.headers
    const isRedirect =
      request.method === 'GET' && response.status >= 300 && response.status < 400 && typeof location === 'string'
    if (!isRedirect || redirects === MOST_REDIRECTS || new URL(location, url).origin !== url.origin) return response
    url = new URL(location, url)
  }
}
