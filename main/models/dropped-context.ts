import type { AIMessage, BaseMessage } from '@langchain/core/messages'
import type { Definition } from '#shared/format/tool'
import { toJson } from '#shared/json-text'
import { sum } from '#shared/numbers'
import type { Exchange } from '#shared/runs/transcript'
import { formatNumber } from '#shared/text'
import { EndpointError } from './endpoint-error'
import type { RequestContext } from './request-context'

/** Tokenizers split text into such pieces first, and make at least one token of each. Few Chinese words are longer. */
const PIECE =
  /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]{1,3}|[^\p{L}\p{N}]?(?:(?![\p{sc=Han}\p{sc=Hira}\p{sc=Kana}])[\p{L}\p{M}])+|\p{N}{1,3}|[^\s\p{L}\p{N}]+/gu
const MARGIN = 0.9
/** No server's context is smaller, so from an unknown server a lower count is only a made-up one. */
const SMALLEST_CONTEXT = 1024

interface Sent {
  messages: BaseMessage[]
  tools: Definition[]
  exchange: Exchange
}

/**
 * Ollama drops the oldest messages that do not fit its context, and says nothing. It shows only in the count of tokens:
 * lower than the text can be, or lower than before the last result was added.
 */
export function refuseDroppedContext(sent: Sent, read: number | undefined, requestContext: RequestContext): void {
  const { messages, tools, exchange } = sent
  const earlier = messages.at(-1)?.type === 'tool' ? (requestContext.lastInputTokens ?? 0) : 0
  requestContext.lastInputTokens = read
  const isOllama = /:11434\//.test(exchange.url) || exchange.response.includes('"fp_ollama"')
  // Hosted providers refuse a request that is too long, and some leave cached tokens out of the count.
  if (!read || !(isOllama || (exchange.url.startsWith('http:') && read >= SMALLEST_CONTEXT))) return
  const texts = [
    ...messages.flatMap((message) => [
      message.text,
      ...((message as AIMessage).tool_calls ?? []).map(({ args }) => toJson(Object.values(args))),
    ]),
    // Servers keep different parts of a schema, so none of it counts.
    ...tools.map(({ description }) => description),
  ]
  const least = Math.max(earlier, Math.floor(MARGIN * sum(texts.map((text) => text.match(PIECE)?.length ?? 0))))
  if (read >= least) return
  throw new EndpointError(
    `The server read only ${formatNumber(read)} tokens of a request that has at least ${formatNumber(least)}: it dropped what did not fit its context, so the reply was not judged. Raise the context length (for Ollama, OLLAMA_CONTEXT_LENGTH or \`num_ctx\` in a Modelfile).`,
  )
}
