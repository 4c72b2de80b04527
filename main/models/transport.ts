import type { ModelSettings } from '#shared/format/settings'
import { mapKeys, mapValues } from '#shared/json'
import { LIMITS } from '#shared/limits'
import { send, type HttpResponse } from '../workspace/network'
import type { Secrets } from '../workspace/secrets'
import type { Dialogue } from './dialogue'
import { EndpointError, errorOfConnection } from './endpoint-error'
import type { Protocol } from './protocols/protocol'

const DEFAULT_TIMEOUT_MS = 120_000

/** Takes a request's body to whatever answers it: an endpoint, the mock, a script or a recording. */
export interface Transport {
  url: string
  send(body: string, dialogue: Dialogue): Promise<HttpResponse>
}

/** The base URL may carry a query, as Azure's does, and may or may not end in the `/v1` that Anthropic's path starts with. */
export function endpointUrl(baseUrl: string, path: string): URL {
  const url = new URL(baseUrl)
  const base = url.pathname.replace(/\/+$/, '')
  url.pathname = base.endsWith(path) ? base : (path.startsWith('/v1/') ? base.replace(/\/v1$/, '') : base) + path
  return url
}

/** Made from the model's settings alone. The SDKs' own headers are not sent: they draw on the environment. */
export function endpointHeaders(settings: ModelSettings, protocol: Protocol, secrets: Secrets): Record<string, string> {
  const custom = mapKeys(
    mapValues(settings.headers ?? {}, (value) => secrets.fill(value)),
    (name) => name.toLowerCase(),
  )
  const key = settings.apiKeyEnv && secrets.require(settings.apiKeyEnv)
  return { 'content-type': 'application/json', 'user-agent': 'Callsheet', ...protocol.headers(key), ...custom }
}

export function networkTransport(settings: ModelSettings, protocol: Protocol, secrets: Secrets): Transport {
  const url = endpointUrl(settings.baseUrl ?? protocol.defaultBaseUrl, protocol.path)
  const shownUrl = url.origin + url.pathname
  const headers = endpointHeaders(settings, protocol, secrets)
  const timeoutMs = settings.timeoutMs ?? DEFAULT_TIMEOUT_MS
  return {
    url: shownUrl,
    async send(body, { signal }) {
      const request = new AbortController()
      const abort = (): void => request.abort()
      const timer = setTimeout(abort, timeoutMs)
      signal.addEventListener('abort', abort)
      try {
        const response = await send({
          url,
          method: 'POST',
          headers,
          body,
          signal: request.signal,
          maxBytes: LIMITS.replyBytes,
        })
        return { ...response, text: secrets.mask(response.text) }
      } catch (error) {
        signal.throwIfAborted()
        if (!request.signal.aborted) throw errorOfConnection(error, shownUrl)
        throw new EndpointError(
          `${shownUrl} did not finish its reply within ${timeoutMs / 1000} s. Raise the model's \`timeoutMs\` if it is only slow.`,
        )
      } finally {
        clearTimeout(timer)
        signal.removeEventListener('abort', abort)
      }
    },
  }
}
