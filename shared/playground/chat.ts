import type { Case, ExpectedCall, Message } from '../format/case'
import { caseIdFor } from '../import/names'
import { asText } from '../json'
import { toJson } from '../json-text'
import { isValid } from '../judge/call-diff'
import { exactly } from '../matchers/matcher-syntax'
import { callsOf, type Transcript } from '../runs/transcript'

/** What the user said in the playground, and what came of it. */
export interface ChatTurn {
  input: string
  transcript?: Transcript
}

function toMessages({ input, transcript }: ChatTurn): Message[] {
  const replies = (transcript?.turns ?? []).flatMap(({ text, calls }): Message[] => {
    const made = calls.map(({ id, name, args }) => ({
      id,
      type: 'function',
      function: { name, arguments: toJson(args) },
    }))
    if (made.length === 0) return text ? [{ role: 'assistant', content: text }] : []
    return [
      { role: 'assistant', ...(text && { content: text }), tool_calls: made },
      ...calls.map(({ id, result = 'Not run.', error }): Message => ({
        role: 'tool',
        tool_call_id: id,
        content: error ?? asText(result),
      })),
    ]
  })
  return [{ role: 'user', content: input }, ...replies]
}

/** The conversation up to the user's words in the last turn. */
export function messagesUpTo(turns: ChatTurn[]): Message[] {
  return turns.flatMap((turn, index) => toMessages(index === turns.length - 1 ? { input: turn.input } : turn))
}

/** A case that asks what the last turn asked, and expects the valid calls that it got. */
export function caseOfChat(turns: ChatTurn[]): Case {
  const { input, transcript } = turns.at(-1)!
  const made = transcript ? callsOf(transcript) : []
  const valid = made.filter((call) => call.tool !== null && isValid(call))
  const isOrdered = new Set(valid.map((call) => call.turn)).size > 1
  const calls = valid.map(({ tool, turn, args, error }): ExpectedCall => ({
    tool: tool!,
    ...(isOrdered && { step: turn }),
    args: exactly(args),
    ...(error !== undefined && { error }),
  }))
  return {
    id: caseIdFor(input),
    ...(turns.length === 1 ? { input } : { messages: messagesUpTo(turns) }),
    expect: { calls, ...(valid.length < made.length && { extraCalls: true }) },
  }
}
