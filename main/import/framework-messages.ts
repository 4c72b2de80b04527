// LangChain's and the AI SDK's messages, as the plain ones that `messages.ts` reads.
import { isObject, own, valueAt, type Json, type JsonObject } from '#shared/json'
import { listOf } from './entries'

const LANGCHAIN_ROLES: Record<string, string> = { human: 'user', ai: 'assistant', system: 'system', tool: 'tool' }

/** Any other message comes back as it is. */
export function plainMessagesOf(item: JsonObject): JsonObject[] {
  const parts = listOf(item.content ?? item.parts).filter(isObject)
  const isOfAiSdk = parts.some(
    ({ type }) => typeof type === 'string' && /^(tool-|dynamic-tool$|step-start$)/.test(type),
  )
  return isOfAiSdk ? fromAiSdk(item.role ?? 'assistant', parts) : [fromLangChain(item)]
}

/** Serialised (`kwargs`), stored (`data`) or dumped by Python (flat). */
function fromLangChain(item: JsonObject): JsonObject {
  const fields = [item.kwargs, item.data, item].find(isObject)!
  const kind = item.type === 'constructor' ? listOf(item.id).at(-1) : item.type
  const role =
    fields.role ??
    own(
      LANGCHAIN_ROLES,
      String(kind)
        .replace(/Message(Chunk)?$/, '')
        .toLowerCase(),
    )
  if (item.role !== undefined || role === undefined) return item
  const calls = [...listOf(fields.tool_calls), ...listOf(fields.invalid_tool_calls)]
  // Anthropic's blocks repeat the calls.
  const content = Array.isArray(fields.content)
    ? fields.content.filter((part) => calls.length === 0 || valueAt(part, ['type']) !== 'tool_use')
    : (fields.content ?? '')
  return { ...fields, role, content, tool_calls: calls }
}

/** A message of its UI holds every step, each with its calls and their results. */
function fromAiSdk(role: Json, parts: JsonObject[]): JsonObject[] {
  const steps: JsonObject[][] = [[]]
  for (const part of parts) {
    if (part.type === 'step-start') steps.push([])
    else steps.at(-1)!.push(part)
  }
  return steps.flatMap((step) => {
    const used = step.filter((part) => part.toolCallId !== undefined && !String(part.type).startsWith('tool-approval'))
    const isResult = ({ type }: JsonObject): boolean => type === 'tool-result' || type === 'tool-error'
    const calls = used
      .filter((part) => !isResult(part))
      .map((part) => ({
        id: part.toolCallId!,
        name: part.toolName ?? String(part.type).slice('tool-'.length),
        args: part.input ?? part.args ?? part.rawInput ?? {},
      }))
    const content = step.filter(({ type }) => type === 'text')
    const results = used.filter((part) => isResult(part) || String(part.state).startsWith('output-')).map(resultOfPart)
    return [...(calls.length + content.length > 0 ? [{ role, content, tool_calls: calls }] : []), ...results]
  })
}

function resultOfPart({ type, toolCallId, output, result, error, errorText, isError }: JsonObject): JsonObject {
  const isWrapped = type === 'tool-result' && isObject(output) && typeof output.type === 'string' && 'value' in output
  const hasFailed =
    isError || (error ?? errorText) !== undefined || (isWrapped && String(output.type).startsWith('error'))
  const content = error ?? errorText ?? (isWrapped ? output.value : (output ?? result)) ?? ''
  return { role: 'tool', tool_call_id: toolCallId!, content, ...(hasFailed && { status: 'error' }) }
}
