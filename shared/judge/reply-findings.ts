import type { OfferedTool } from '../runs/applied-variant'
import type { Transcript } from '../runs/transcript'
import type { Finding } from './verdict'

const WRITTEN_CALLS = [
  /["'](?:name|tool|function)["']\s*:\s*["']([^"'\n]{1,128})["']\s*,\s*["'](?:parameters|args|input)["']\s*:/g,
  /["']parameters["']\s*:\s*\{[^{}]{0,2000}\}\s*,\s*["']name["']\s*:\s*["']([^"'\n]{1,128})["']/g,
  /<tool_call>\s*(?:\{\s*["']name["']\s*:\s*["'])?([\w.-]{1,128})/g,
  /\[TOOL_CALLS\]\s*([\w.-]{1,128})/g,
  /<(?:function=|invoke name=")([^>"\n]{1,128})/g,
  /^\s*(?:```\w*\s*)?\[?([\w.-]{1,128})\((?:\w+=|\{|\))/g,
]

// No definition has `arguments`, so beside that key a name is a call's, wherever it stands.
const ARGUMENTS_KEY = /["']arguments["']\s*:/
const NAME_KEY = /["'](?:name|tool|function)["']\s*:\s*["']([^"'\n]{1,128})["']/g

function writtenCall(text: string, tools: OfferedTool[]): OfferedTool | undefined {
  const patterns = ARGUMENTS_KEY.test(text) ? [...WRITTEN_CALLS, NAME_KEY] : WRITTEN_CALLS
  const names = patterns.flatMap((pattern) => Array.from(text.matchAll(pattern), (match) => match[1]))
  return names.length > 0 ? tools.find((tool) => names.includes(tool.definition.name)) : undefined
}

/** Faults in the replies themselves, which no expectation excuses. */
export function replyFindings({ turns }: Transcript, tools: OfferedTool[]): Finding[] {
  return turns.flatMap(({ text, calls, truncated }, index) => {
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
    if (calls.length > 0) return findings
    if (index === 0 && text.trim() === '') {
      add(
        'empty-reply',
        'The first reply held neither text nor a call.',
        'Read the raw reply, and check that this model supports tools.',
      )
    }
    const written = writtenCall(text, tools)
    if (written) {
      add(
        'call-as-text',
        `The model wrote a call of \`${written.definition.name}\` into its text instead of making it.`,
        'The wording is not at fault: check the server’s chat template and its tool-call parser.',
      )
    }
    return findings
  })
}
