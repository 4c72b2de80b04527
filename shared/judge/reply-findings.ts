import type { OfferedTool } from '../runs/applied-variant'
import { CAUSES } from '../runs/causes'
import type { Transcript } from '../runs/transcript'
import type { Finding, Verdict } from './verdict'
import { writtenCall } from './written-calls'

/** Faults in the replies themselves, which no expectation excuses. */
export function replyFindings({ turns }: Transcript, tools: OfferedTool[]): Finding[] {
  return turns.flatMap(({ text, calls, truncated, unparsedCall, callInReasoning }, index) => {
    const findings: Finding[] = []
    const add = (cause: Finding['cause'], message: string, advice: string): number =>
      findings.push({ cause, turn: index + 1, message, advice, fix: { kind: 'model' } })
    if (truncated) {
      add(
        'truncated',
        'The reply hit its token limit before it was complete.',
        'Raise `maxTokens`, or switch off the model’s thinking.',
      )
    }
    if (unparsedCall) {
      add(
        'malformed-call',
        `The model made a call that the server could not read: ${unparsedCall}`,
        'Read the raw reply. Try `strict`, a flatter schema or another model.',
      )
    }
    if (calls.length > 0 || unparsedCall) return findings
    const written = writtenCall(text, tools) ?? callInReasoning
    if (index === 0 && text.trim() === '' && !written) {
      add(
        'empty-reply',
        'The first reply held neither text nor a call.',
        'Read the raw reply, and check that this model supports tools.',
      )
    }
    if (written) {
      add(
        'call-as-text',
        `The model wrote a call of \`${written}\` into its ${written === callInReasoning ? 'reasoning' : 'text'} instead of making it.`,
        'The wording is not at fault: check the server’s chat template and its tool-call parser.',
      )
    }
    return findings
  })
}

/** Why a failure says nothing about the wording: the server let the model choose what `toolChoice` rules out. */
export function ignoredToolChoice({ findings: [first] }: Verdict, { turns }: Transcript): string | undefined {
  return first && CAUSES[first.cause].layer === 'choice' && turns[first.turn - 1]?.ignoredToolChoice
    ? `The server ignored \`toolChoice\` in turn ${first.turn}, as Ollama always does. Remove the setting, or use a server that obeys it.`
    : undefined
}
