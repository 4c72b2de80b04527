// Loads exported tools under the real LangChain, and does the job on standard input. driver.py is its twin.
import { text } from 'node:stream/consumers'
import { pathToFileURL } from 'node:url'
import { ToolInputParsingException } from '@langchain/core/tools'

const { tools, closeMcpServers, createAgent } = await import(pathToFileURL(process.argv[2]).href)
const { url, calls = [], ask } = JSON.parse(await text(process.stdin))

if (url) {
  const { ChatOpenAICompletions } = await import('@langchain/openai')
  const model = new ChatOpenAICompletions({ model: 'test', apiKey: 'none', configuration: { baseURL: url } })
  await model.bindTools(tools).invoke('Hello')
}
const outcomes = []
for (const [index, args] of calls) {
  try {
    const message = await tools[index].invoke({ type: 'tool_call', id: 'call', name: tools[index].name, args })
    outcomes.push({ result: message.content })
  } catch (error) {
    outcomes.push(error instanceof ToolInputParsingException ? 'refused' : { error: error.message })
  }
}
const answer = ask && (await createAgent().invoke({ messages: [{ role: 'user', content: ask }] })).messages.at(-1).text
await closeMcpServers?.()
console.log(JSON.stringify({ outcomes, answer }))
