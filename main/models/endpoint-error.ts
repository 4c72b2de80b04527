import { messageOf } from '#shared/errors'
import { parseJson, valueAt } from '#shared/json'
import type { Usage } from '#shared/runs/transcript'
import { clip } from '#shared/text'
import { TooLargeError, type HttpResponse } from '../system/network'

export const NO_QUOTA = 'The account has no quota left: check its billing.'

/** The endpoint gave no usable reply. A `fatal` one would hit every trial alike, and so ends the run. */
export class EndpointError extends Error {
  readonly remedy: 'retry' | 'retry-then-stop' | 'retry-for-a-minute' | 'fatal' | 'none'
  readonly status: number | undefined
  readonly retryAfterMs: number | undefined
  /** The tokens of the reply that was of no use. */
  usage: Usage | undefined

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

/** Refusals that would meet every request alike. Servers send them under various statuses, so they go by their words. */
const KNOWN_REFUSALS: [RegExp, string][] = [
  [/insufficient_quota|credit balance is too low|Arrearage/, NO_QUOTA],
  [
    /tool[- ]call[- ]parser|enable-auto-tool-choice/,
    'Start vLLM with --enable-auto-tool-choice and --tool-call-parser.',
  ],
  [/requires --jinja/, 'Start llama-server with --jinja.'],
  [/does not support tools|that support tool use/, 'Choose a model that supports tools.'],
]

/** A filter's refusal of one request. OpenRouter sends it as a 403, which otherwise means a bad key. */
const FILTERED =
  /moderation|flagged|guardrail|request blocked|content.?(filter|policy)|data.?inspection.?failed|Content Exists Risk/i

/** Qwen's limit of tokens in a minute has the code with which OpenAI says that the credit is used up. */
function mayBeQuotaPerMinute({ status, text }: HttpResponse, url: string): boolean {
  const isCoded = /"(code|type)":\s*"insufficient_quota"|allocated quota|AllocationQuota/i.test(text)
  return status === 429 && isCoded && !/\bopenai\.com|(free|hour|week|month) allocated/i.test(url + text)
}

/** The settings that a model may refuse, by their names on the wire. */
const REFUSED_SETTINGS = {
  temperature: 'temperature',
  tool_choice: 'toolChoice',
  parallel_tool_calls: 'parallelToolCalls',
}

export function errorOfResponse(response: HttpResponse, url: string, keyName: string | undefined): EndpointError {
  const { status, text } = response
  const said = `${status} from ${url}: ${quoteBody(text)}`
  if ([400, 403].includes(status) && FILTERED.test(text))
    return new EndpointError(`${said} A content filter refused this request.`, 'none', status)
  if (mayBeQuotaPerMinute(response, url)) {
    const isQwen = /aliyun|alibabacloud|compatible-mode|allocat/i.test(url + text)
    return new EndpointError(said, isQwen ? 'retry-for-a-minute' : 'retry-then-stop', status, retryDelayOf(response))
  }
  const fix = fixOfFatal(response, keyName)
  if (fix) return new EndpointError(`${said} ${fix}`, 'fatal', status)
  if ([408, 409, 429].includes(status) || status >= 500)
    return new EndpointError(said, 'retry', status, retryDelayOf(response))
  const [, setting] = Object.entries(REFUSED_SETTINGS).find(([field]) => text.includes(field)) ?? []
  return new EndpointError(setting ? `${said} Check \`${setting}\` in the model’s settings.` : said, 'none', status)
}

function fixOfFatal({ status, text, headers }: HttpResponse, keyName: string | undefined): string | undefined {
  const known = KNOWN_REFUSALS.find(([words]) => words.test(text))
  if (known) return known[1]
  if (status < 400) return `It redirects to ${String(headers.location)}: correct the base URL.`
  if (status === 402) return NO_QUOTA
  if (status === 404) return 'Check the model’s name, and the base URL, which often ends in /v1.'
  // Gemini refuses a key with a 400.
  if (status !== 401 && status !== 403 && !text.includes('API_KEY_INVALID')) return undefined
  return keyName
    ? `The key was refused: check ${keyName}.`
    : 'The endpoint wants a key: name its variable in `apiKeyEnv`.'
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

export function errorOfConnection(error: unknown, url: string, proxy: URL | undefined): EndpointError {
  if (error instanceof TooLargeError) return new EndpointError(`The reply from ${url} is ${error.message}.`)
  const { code = '' } = error as NodeJS.ErrnoException
  if (proxy && (['ECONNREFUSED', 'ENOTFOUND'].includes(code) || /\(40[37]\)/.test(messageOf(error)))) {
    return new EndpointError(
      `The proxy ${proxy.host} did not let the request through to ${url}: ${messageOf(error)}. Check HTTPS_PROXY, HTTP_PROXY and NO_PROXY.`,
      'fatal',
    )
  }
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
