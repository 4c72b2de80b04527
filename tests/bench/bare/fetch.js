import { askAll, OPENAI_TOOLS } from '../job.js'

await askAll(async (content) => {
  const response = await fetch(`${process.argv[2]}/chat/completions`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ model: 'bench', messages: [{ role: 'user', content }], tools: OPENAI_TOOLS }),
  })
  const call = (await response.json()).choices[0].message.tool_calls[0].function
  return { name: call.name, args: JSON.parse(call.arguments) }
})
