import { ChatOpenAI } from '@langchain/openai'
import { askAll, OPENAI_TOOLS } from '../job.js'

const chat = new ChatOpenAI({ model: 'bench', apiKey: 'none', configuration: { baseURL: process.argv[2] } })
const model = chat.bindTools(OPENAI_TOOLS)

await askAll(async (input) => (await model.invoke(input)).tool_calls[0])
