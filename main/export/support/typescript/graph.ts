import type { BaseChatModel } from '@langchain/core/language_models/chat_models'
import { AIMessage, SystemMessage, ToolMessage, type BaseMessage, type ToolCall } from '@langchain/core/messages'
import type { RunnableConfig } from '@langchain/core/runnables'
import type { StructuredToolInterface } from '@langchain/core/tools'
import { END, MessagesAnnotation, START, StateGraph, type CompiledStateGraph } from '@langchain/langgraph'

export interface AgentOptions {
  model: BaseChatModel
  tools: StructuredToolInterface[]
  /** Sent with the tools, such as `tool_choice`. */
  toolOptions?: Record<string, unknown>
  /** Used unless the conversation brings its own. */
  system?: string
  /** What `{{now}}` in the system prompt stands for: today, by default. */
  now?: string
  /** The most model turns for one request. */
  maxSteps: number
}

type State = typeof MessagesAnnotation.State
type Spec = typeof MessagesAnnotation.spec
export type Agent = CompiledStateGraph<State, typeof MessagesAnnotation.Update, string, Spec, Spec>

export function fillNow(text: string, now = new Date().toLocaleDateString('sv-SE')): string {
  return text.replace(/\{\{\s*now\s*\}\}/g, () => now)
}

/** Asks the model and runs its calls, in turns, until it answers. */
export function buildAgent({ model, tools, toolOptions, system, now, maxSteps }: AgentOptions): Agent {
  const modelWithTools = tools.length > 0 ? model.bindTools!(tools, toolOptions) : model
  const toolNamed = (name?: string): StructuredToolInterface | undefined => tools.find((tool) => tool.name === name)

  async function askModel({ messages }: State, config: RunnableConfig): Promise<State> {
    const prompt = system && !messages.some(SystemMessage.isInstance) ? [new SystemMessage(fillNow(system, now))] : []
    const reply = await modelWithTools.invoke([...prompt, ...messages], config)
    // Some servers give every reply the same ID, and the graph would put this one in the place of the last.
    if (messages.some(({ id }) => id === reply.id)) reply.id = undefined
    return { messages: [reply] }
  }

  // `ToolNode` would wrap a tool's error in words of its own.
  async function runCall(call: ToolCall, config: RunnableConfig): Promise<ToolMessage> {
    try {
      const tool = toolNamed(call.name)
      if (tool) return await tool.invoke({ ...call, type: 'tool_call' }, config)
      throw new Error(
        `There is no tool named ${call.name}. The tools are: ${tools.map(({ name }) => name).join(', ')}.`,
      )
    } catch (error) {
      config.signal?.throwIfAborted()
      return failed(call, error instanceof Error ? error.message : String(error))
    }
  }

  async function runTools({ messages }: State, config: RunnableConfig): Promise<State> {
    const { tool_calls: calls = [], invalid_tool_calls: malformed = [] } = messages.at(-1) as AIMessage
    const results = await Promise.all(calls.map((call) => runCall(call, config)))
    const advice = 'The arguments were not a JSON object. Send the call again with valid JSON.'
    return { messages: [...results, ...malformed.map((call) => failed(call, advice))] }
  }

  function afterModel({ messages }: State): 'tools' | typeof END {
    const { tool_calls: calls = [], invalid_tool_calls: malformed = [] } = messages.at(-1) as AIMessage
    const mayGoOn = stepsTaken(messages) < maxSteps || calls.some((call) => toolNamed(call.name)?.returnDirect)
    return calls.length + malformed.length > 0 && mayGoOn ? 'tools' : END
  }

  function afterTools({ messages }: State): 'model' | typeof END {
    const results = since('ai', messages) as ToolMessage[]
    const isAnswered = results.some(({ name, status }) => status !== 'error' && toolNamed(name)?.returnDirect)
    return isAnswered || stepsTaken(messages) >= maxSteps ? END : 'model'
  }

  return new StateGraph(MessagesAnnotation)
    .addNode('model', askModel)
    .addNode('tools', runTools)
    .addEdge(START, 'model')
    .addConditionalEdges('model', afterModel, ['tools', END])
    .addConditionalEdges('tools', afterTools, ['model', END])
    .compile()
    .withConfig({ recursionLimit: 2 * maxSteps + 1 })
}

function failed({ id = '', name }: { id?: string; name?: string }, content: string): ToolMessage {
  return new ToolMessage({ tool_call_id: id, name, content, status: 'error' })
}

/** The messages after the last one of a type. */
function since(type: string, messages: BaseMessage[]): BaseMessage[] {
  return messages.slice(messages.map((message) => message.type).lastIndexOf(type) + 1)
}

function stepsTaken(messages: BaseMessage[]): number {
  return since('human', messages).filter(AIMessage.isInstance).length
}
