import { UserError } from '#shared/errors'
import { DEFAULT_MODEL_TIMEOUT_MS, type ModelSettings } from '#shared/format/settings'
import { mapKeys, mapValues } from '#shared/json'
import { LIMITS } from '#shared/limits'
import { baseUrlOf } from '#shared/models/presets'
import { send, type HttpResponse } from '../system/network'
import { proxyFor } from '../system/proxy'
import type { SecretReader } from '../system/secret-reader'
import type { Secrets } from '../system/secrets'
import type { RequestContext } from './request-context'
import { EndpointError, errorOfConnection } from './endpoint-error'
import type { Protocol } from './protocols/protocol'

/** Takes a request's body to whatever answers it: an endpoint, the mock, a script or a recording. */
export interface Transport {
  url: string
  send(body: string, requestContext: RequestContext): Promise<HttpResponse>
}

/** One address of a model's server. Only this class sees the key. */
export class Endpoint implements Transport {
  /** For messages and the history: without the query, which may hold a key. */
  readonly url: string
  #address: URL
  #proxy: URL | undefined
  #headers: Record<string, string>
  #timeoutMs: number
  #secrets: Secrets

  constructor(settings: ModelSettings, protocol: Protocol, secrets: Secrets, path = protocol.path) {
    this.#address = addressOf(baseUrlOf(settings), protocol, path)
    this.url = this.#address.origin + this.#address.pathname
    this.#proxy = proxyFor(this.#address)
    this.#headers = headersOf(settings, protocol, secrets)
    this.#timeoutMs = settings.timeoutMs ?? DEFAULT_MODEL_TIMEOUT_MS
    this.#secrets = secrets
  }

  send(body: string, { signal }: RequestContext): Promise<HttpResponse> {
    return this.#request('POST', body, signal)
  }

  get(): Promise<HttpResponse> {
    return this.#request('GET')
  }

  async #request(method: string, body?: string, stop?: AbortSignal): Promise<HttpResponse> {
    const request = new AbortController()
    const abort = (): void => request.abort()
    const timer = setTimeout(abort, this.#timeoutMs)
    stop?.addEventListener('abort', abort)
    try {
      stop?.throwIfAborted()
      const { status, headers, text } = await send({
        url: this.#address,
        method,
        headers: this.#headers,
        body,
        signal: request.signal,
        maxBytes: LIMITS.replyBytes,
      })
      if (headers.location) headers.location = this.#secrets.mask(String(headers.location))
      return { status, headers, text: this.#secrets.mask(text) }
    } catch (error) {
      stop?.throwIfAborted()
      if (!request.signal.aborted) throw errorOfConnection(error, this.url, this.#proxy)
      throw new EndpointError(
        `${this.url} did not finish its reply within ${this.#timeoutMs / 1000} s. Raise the model's \`timeoutMs\` if it is only slow.`,
      )
    } finally {
      clearTimeout(timer)
      stop?.removeEventListener('abort', abort)
    }
  }
}

/**
 * A base URL may carry a query, as Azure's older ones do, may have been pasted with the protocol's path on it, and may
 * or may not end in the `/v1` that Anthropic's paths start with.
 */
export function addressOf(baseUrl: string, protocol: Protocol, pathAndQuery: string): URL {
  const url = new URL(baseUrl)
  const [path = '', query] = pathAndQuery.split('?')
  const base = url.pathname.replace(new RegExp(`(${protocol.path})?/*$`), '')
  url.pathname = (path.startsWith('/v1/') ? base.replace(/\/v1$/, '') : base) + path
  url.search ||= query ?? ''
  return url
}

/** Made from the model's settings alone. The SDKs' own headers would draw on the environment. */
export function headersOf(settings: ModelSettings, protocol: Protocol, secrets: SecretReader): Record<string, string> {
  const custom = mapValues(settings.headers ?? {}, (value) => secrets.fill(value))
  const headers = {
    'content-type': 'application/json',
    'user-agent': 'Callsheet',
    ...protocol.headers(settings.apiKeyEnv && secrets.require(settings.apiKeyEnv)),
    ...mapKeys(custom, (name) => name.toLowerCase()),
  }
  const [spoilt] =
    Object.entries(headers).find(([name, value]) => !/^[\w.-]+$/.test(name) || /[^ -~]/.test(value)) ?? []
  if (spoilt !== undefined)
    throw new UserError(
      `The header \`${spoilt}\` holds a character that HTTP cannot carry. Check it, and the key in it.`,
    )
  return headers
}
