import { SdkHttpError, type CallToolResult } from '@modelcontextprotocol/client'
import { jsonEqual, parseJson, type Json } from '#shared/json'
import type { Outcome } from './bodies'
import { outOfSdk } from './mcp-transports'

/** `structured` is the server's structured content, for `callsheet mcp` to pass on. */
export type McpOutcome = Outcome & { structured?: Json }

/** The model gets the text, as from any MCP client. Where that only spells out the structured content, matchers get the value. */
export function mcpOutcome({ content, structuredContent, isError }: CallToolResult): McpOutcome {
  const text = content.map(textOfPart).join('\n')
  if (isError) return { error: text || 'The tool failed without a message.' }
  if (structuredContent === undefined || structuredContent === null) return { result: text }
  const value = outOfSdk(structuredContent as Json)
  return { result: content.length === 0 || jsonEqual(parseJson(text), value) ? value : text, structured: value }
}

function textOfPart(part: CallToolResult['content'][number]): string {
  if (part.type === 'text') return part.text
  if (part.type === 'resource') return 'text' in part.resource ? part.resource.text : `[resource ${part.resource.uri}]`
  return `[${part.type} ${part.type === 'resource_link' ? part.uri : part.mimeType}]`
}

/**
 * Whether a server turned a request away because it has forgotten the session. The tool has then not run, so even a
 * write may be sent again. The standard says 404; servers made from the SDK's examples say 400 and name the session.
 */
export function isSessionExpired(error: unknown, sessionId: string | undefined): boolean {
  if (sessionId === undefined || !(error instanceof SdkHttpError)) return false
  return (
    error.status === 404 || ([400, 410].includes(error.status) && /session|not initiali[sz]ed/i.test(error.message))
  )
}
