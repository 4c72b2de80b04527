import { setImmediate as yieldToEvents } from 'node:timers/promises'
import type { Dialogue, StandInTurn } from './dialogue'
import { mockTurn, type ChatRequest } from './mock/mock'
import { mintId } from './protocols/call-reader'
import type { Transport } from './transport'

/** A stand-in sits where an endpoint would, so it sees only what a model sees, through the same LangChain code. */
function standIn(url: string, answer: (body: string, dialogue: Dialogue) => StandInTurn): Transport {
  return {
    url,
    async send(body, dialogue) {
      // Without this, a long run would never let Stop or the window be heard.
      await yieldToEvents()
      const { text = '', calls = [] } = answer(body, dialogue)
      const ids = new Set(dialogue.usedIds)
      const toolCalls = calls.map(({ name, args }) => {
        const id = mintId(ids)
        ids.add(id)
        return {
          id,
          type: 'function',
          function: { name, arguments: typeof args === 'string' ? args : JSON.stringify(args) },
        }
      })
      const message = { role: 'assistant', content: text, ...(calls.length > 0 && { tool_calls: toolCalls }) }
      const choice = { index: 0, message, finish_reason: calls.length > 0 ? 'tool_calls' : 'stop' }
      return { status: 200, headers: {}, text: JSON.stringify({ choices: [choice] }) }
    },
  }
}

export const STAND_INS: Record<string, Transport> = {
  mock: standIn('the mock, a stand-in', (body) => mockTurn(JSON.parse(body) as ChatRequest)),
  script: standIn('the case’s script', (_body, { script, replies }) => script?.[replies.length] ?? {}),
}
