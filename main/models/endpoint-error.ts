import { messageOf } from '#shared/errors'
import { parseJson, valueAt } from '#shared/json'
import { clip } from '#shared/text'
import { TooLargeError, type HttpResponse } from '../workspace/network'

/** The endpoint gave no usable reply. A `fatal` one would hit every trial alike, and so ends the run. */
export class EndpointError extends Error {
  readonly remedy: 'retry' | 'fatal' | 'none'
  readonly status: number | undefined
  readonly retryAfterMs: number | undefined

  constructor(message: string, remedy: EndpointError['remedy'] = 'none', status?: number, retryAfterMs?: number) {
    super(message)
    this.remedy = remedy
    this.status = status
    this.retryAfterMs = retryAfterMs
  }
}

export function quoteBody(text: string): string {
  const body = parseJson(text)
  const places = [['error', 'message'], [0, 'error', 'message'], ['error'], ['message'], ['detail']]
  const message = places.map((path) => valueAt(body, path)).find((value) => typeof value === 'string')
  return `"${clip((message ?? text).slice(0, 2000).replace(/\s+/g, ' ').trim(), 400)}"`
}

export function errorOfResponse(response: HttpResponse, url: string, keyName: string | undefined): EndpointError {
  const { status, text, headers } = response
  const said = `${status} from ${url}: ${quoteBody(text)}`
  const fatal = (fix: string): EndpointError => new EndpointError(`${said} ${fix}`, 'fatal', status)
  if (text.includes('insufficient_quota') || status === 402)
    return fatal('The account has no quota left: check its billing.')
  if (status === 401 || status === 403) {
    return fatal(
      keyName
        ? `The key was refused: check ${keyName}.`
        : 'The endpoint wants a key: name its variable in `apiKeyEnv`.',
    )
  }
  if (status === 404) return fatal('Check the model’s name, and the base URL, which often ends in /v1.')
  if (status >= 300 && status < 400) return fatal(`It redirects to ${String(headers.location)}: correct the base URL.`)
  if (status === 400 && /tool[- ]call[- ]parser|enable-auto-tool-choice/.test(text)) {
    return fatal('Start vLLM with --enable-auto-tool-choice and --tool-call-parser.')
  }
  const isPassing = [408, 409, 429].includes(status) || status >= 500
  return new EndpointError(said, isPassing ? 'retry' : 'none', status, retryDelayOf(response))
}

function retryDelayOf({ headers, text }: HttpResponse): number | undefined {
  const after = String(headers['retry-after'])
  const delays = [
    Number(headers['retry-after-ms']),
    Number(after) * 1000,
    Date.parse(after) - Date.now(),
    Number(/"retryDelay":\s*"([\d.]+)s"/.exec(text)?.[1]) * 1000,
  ]
  const delay = delays.find(Number.isFinite)
  return delay === undefined ? undefined : Math.max(0, delay)
}

export function errorOfConnection(error: unknown, url: string): EndpointError {
  if (error instanceof TooLargeError) return new EndpointError(`The reply from ${url} is ${error.message}.`)
  const { code = '' } = error as NodeJS.ErrnoException
  if (code === 'ECONNREFUSED')
    return new EndpointError(`Nothing is listening at ${url}. Start the server, or correct the base URL.`, 'fatal')
  if (code === 'ENOTFOUND')
    return new EndpointError(`The host of ${url} was not found. Check the base URL and the network.`, 'fatal')
  if (/CERT|SELF_SIGNED|UNABLE_TO_VERIFY/.test(code)) {
    return new EndpointError(
      `The certificate of ${url} was refused (${code}). Name your authority's file in NODE_EXTRA_CA_CERTS.`,
      'fatal',
    )
  }
  return new EndpointError(`The connection to ${url} failed: ${messageOf(error)}.`, 'retry')
}
