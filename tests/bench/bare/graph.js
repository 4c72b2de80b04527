import { tool } from '@langchain/core/tools'
import { MessagesAnnotation, START, StateGraph } from '@langchain/langgraph'
import { ToolNode, toolsCondition } from '@langchain/langgraph/prebuilt'
import { ChatOpenAI } from '@langchain/openai'
import { askAll, RESULT, TOOLS } from '../job.js'

const tools = TOOLS.map(({ name, description, parameters }) =>
  tool(() => JSON.stringify(RESULT), { name, description, schema: parameters }),
)
const chat = new ChatOpenAI({ model: 'bench', apiKey: 'none', configuration: { baseURL: process.argv[2] } })
const model = chat.bindTools(tools)
const agent = new StateGraph(MessagesAnnotation)
  .addNode('model', async ({ messages }) => ({ messages: [await model.invoke(messages)] }))
  .addNode('tools', new ToolNode(tools))
  .addEdge(START, 'model')
  .addConditionalEdges('model', toolsCondition)
  .addEdge('tools', 'model')
  .compile()

await askAll(
  async (content) => (await agent.invoke({ messages: [{ role: 'user', content }] })).messages[1].tool_calls[0],
)
