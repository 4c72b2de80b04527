// Does the job of driver.js with the real AI SDK. Its calls go through `generateText`, from a model that plays them.
import { text } from 'node:stream/consumers'
import { pathToFileURL } from 'node:url'
import { createOpenAICompatible } from '@ai-sdk/openai-compatible'
import { generateText } from 'ai'

const { tools, closeMcpServers } = await import(pathToFileURL(process.argv[2]).href)
const { url, ids, calls = [] } = JSON.parse(await text(process.stdin))
const ask = (settings) =>
  generateText({ model: createOpenAICompatible({ name: 'test', ...settings })('test'), tools, prompt: 'Hello' })

if (url) await ask({ baseURL: url })
const toolCalls = calls.map(([index, args], number) => ({
  id: `${number}`,
  function: { name: ids[index], arguments: JSON.stringify(args) },
}))
const reply = { choices: [{ message: { role: 'assistant', tool_calls: toolCalls }, finish_reason: 'tool_calls' }] }
const { content } = await ask({ baseURL: 'http://127.0.0.1', fetch: async () => Response.json(reply) })
const outcomes = toolCalls.map(({ id }) => {
  const [call, { output, error }] = content.filter(({ toolCallId }) => toolCallId === id)
  return call.invalid ? 'refused' : error ? { error: error.message } : { result: output }
})
await closeMcpServers?.()
console.log(JSON.stringify({ outcomes }))
