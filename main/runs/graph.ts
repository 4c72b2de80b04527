import { AIMessage, type BaseMessage, type ToolMessage } from '@langchain/core/messages'
import type { RunnableConfig } from '@langchain/core/runnables'
import { Annotation, END, START, StateGraph } from '@langchain/langgraph'
import { ToolNode } from '@langchain/langgraph/prebuilt'
import { liveTool, resultMessage } from '../tools/live-tool'
import type { Conversation } from './conversation'

const State = Annotation.Root({
  messages: Annotation<BaseMessage[]>({ reducer: (earlier, added) => [...earlier, ...added], default: () => [] }),
})
type Messages = typeof State.State

function conversationOf(config: RunnableConfig): Conversation {
  return config.configurable!.calls as Conversation
}

/** Every call gets exactly one result, in the order of the calls: some chat templates pair them by position. */
async function callTools({ messages }: Messages, config: RunnableConfig): Promise<Messages> {
  const conversation = conversationOf(config)
  const { lastCalls, tools } = conversation
  const admitted = new Set(lastCalls.filter((call) => call.error === undefined).map((call) => call.id))
  const requested = (messages.at(-1) as AIMessage).tool_calls?.filter((call) => admitted.has(call.id!))
  const node = new ToolNode(tools.map((tool) => liveTool(tool.definition)))
  const results = (await node.invoke([new AIMessage({ content: '', tool_calls: requested })], config)) as ToolMessage[]
  // A call with no outcome was refused by LangChain itself, before its body.
  for (const call of lastCalls.filter(({ error, durationMs }) => error === undefined && durationMs === undefined)) {
    call.error = results.find((result) => result.tool_call_id === call.id)?.text ?? 'LangChain did not run the call.'
    call.durationMs = 0
  }
  conversation.afterTools()
  return { messages: lastCalls.map(resultMessage) }
}

function unlessOver<Next extends string>(next: Next): (state: Messages, config: RunnableConfig) => Next | typeof END {
  return (_state, config) => (conversationOf(config).isOver ? END : next)
}

// Compiled once. What differs between trials comes in through the config.
const agent = new StateGraph(State)
  .addNode('route', async ({ messages }, config) => (await conversationOf(config).route(messages), {}))
  .addNode('model', async ({ messages }, config) => ({ messages: [await conversationOf(config).ask(messages)] }))
  .addNode('tools', callTools)
  .addConditionalEdges(START, (_state, config) => (conversationOf(config).needsRouting ? 'route' : 'model'), [
    'route',
    'model',
  ])
  .addConditionalEdges('route', unlessOver('model'), ['model', END])
  .addConditionalEdges('model', unlessOver('tools'), ['tools', END])
  .addConditionalEdges('tools', unlessOver('model'), ['model', END])
  .compile()

export async function runGraph(conversation: Conversation, messages: BaseMessage[], maxSteps: number): Promise<void> {
  await agent.invoke({ messages }, { configurable: { calls: conversation }, recursionLimit: 2 * maxSteps + 3 })
}
