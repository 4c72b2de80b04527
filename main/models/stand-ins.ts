import { setImmediate as yieldToEvents } from 'node:timers/promises'
import { fromJson, toJson } from '#shared/json-text'
import type { RequestContext, StandInTurn } from './request-context'
import { mockTurn, type ChatRequest } from './mock/mock'
import { mintId } from './protocols/call-reader'
import type { Transport } from './transport'

/** A stand-in sits where an endpoint would, so it sees only what a model sees, through the same LangChain code. */
function standIn(url: string, answer: (body: string, requestContext: RequestContext) => StandInTurn): Transport {
  return {
    url,
    async send(body, requestContext) {
      // Without this, a long run would never let Stop or the window be heard.
      await yieldToEvents()
      const { text = '', calls = [] } = answer(body, requestContext)
      const ids = new Set(requestContext.usedIds)
      const toolCalls = calls.map(({ name, args }) => {
        const id = mintId(ids)
        ids.add(id)
        return {
          id,
          type: 'function',
          function: { name, arguments: typeof args === 'string' ? args : toJson(args) },
        }
      })
      const message = { role: 'assistant', content: text, ...(calls.length > 0 && { tool_calls: toolCalls }) }
      const choice = { index: 0, message, finish_reason: calls.length > 0 ? 'tool_calls' : 'stop' }
      return { status: 200, headers: {}, text: toJson({ choices: [choice] }) }
    },
  }
}

export const STAND_INS: Record<string, Transport> = {
  mock: standIn('the mock, a stand-in', (body) => mockTurn(fromJson(body) as ChatRequest)),
  script: standIn('the case’s script', (_body, { script, replies }) => script?.[replies.length] ?? {}),
}
