import { ToolMessage } from '@langchain/core/messages'
import { tool, type StructuredToolInterface, type ToolRunnableConfig } from '@langchain/core/tools'
import type { Definition } from '#shared/format/tool'
import { asText } from '#shared/json'
import { memoize } from '#shared/maps'
import type { ToolCall } from '#shared/runs/transcript'

/** What a live tool needs of the conversation that calls it. It travels in LangChain's `configurable.calls`. */
export interface CallRunner {
  run(callId: string): Promise<ToolCall>
}

/** The LangChain tool for a definition. It holds no state, so every trial of a wording shares it. */
export const liveTool = memoize((definition: Definition): StructuredToolInterface => {
  const handler = async (_args: unknown, config: ToolRunnableConfig): Promise<ToolMessage> =>
    resultMessage(await (config.configurable!.calls as CallRunner).run(config.toolCall!.id!))
  return tool(handler, {
    name: definition.name,
    description: definition.description,
    // `admitCall` has checked the arguments. LangChain's validator knows fewer schemas, and would refuse sound calls.
    schema: { type: 'object' },
  })
})

/** Always text: LangChain would send an array as content blocks. */
export function resultMessage({ id, name, error, result = null }: ToolCall): ToolMessage {
  return new ToolMessage({
    tool_call_id: id,
    name,
    content: error ?? asText(result),
    status: error === undefined ? 'success' : 'error',
  })
}
