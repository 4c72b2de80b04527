// With each framework's own package: link, reword, apply, and see what the user's own program then sends.
import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { promisify } from 'node:util'
import fc from 'fast-check'
import { describe, expect, onTestFinished, test } from 'vitest'
import { linkedRepository } from '../../support/apply'
import { lacksPython, PYTHON } from '../../support/needs'

const ENDPOINT = `{ baseURL: process.argv[2], apiKey: 'k' }`
const POST = `urllib.request.urlopen(sys.argv[1], json.dumps({"tools": [{"name": t["name"], "description": t["description"], "parameters": t["inputSchema"]} for t in listed]}).encode())`
const ZOD = `import { z } from 'zod'\n`

/** `tool` gives the source of the tool `name`, whose texts are `Books a seat.` and `The seat.`. `app` sends the tools. */
const FRAMEWORKS = {
  'LangChain.js': {
    head: `import { tool } from '@langchain/core/tools'\n${ZOD}`,
    tool: (name) => `export const ${name} = tool(() => 'ok', {
  name: '${name}',
  description: 'Books a seat.',
  schema: z.object({
    seat: z.string().describe('The seat.'),
  }),
})`,
    app: `import { ChatOpenAI } from '@langchain/openai'
      await new ChatOpenAI({ model: 'm', apiKey: 'k', configuration: ${ENDPOINT} }).bindTools(Object.values(tools)).invoke('Hi')`,
  },
  'AI SDK': {
    head: `import { tool } from 'ai'\n${ZOD}`,
    tool: (name) => `export const ${name} = tool({
  description: \`Books a seat.\`,
  inputSchema: z.object({
    seat: z.string().describe("The " + "seat."),
  }),
  execute: () => 'ok',
})`,
    app: `import { generateText } from 'ai'
      import { createOpenAICompatible } from '@ai-sdk/openai-compatible'
      await generateText({ model: createOpenAICompatible({ name: 'x', ...${ENDPOINT} })('m'), tools: { ...tools }, prompt: 'Hi' })`,
  },
  'OpenAI Agents': {
    head: `import { tool } from '@openai/agents'\n${ZOD}`,
    tool: (name) => `const ${name}Text = "Books a seat."
export const ${name} = tool({
  name: '${name}',
  description: ${name}Text,
  parameters: z.object({
    seat: z.string().meta({ description: 'The seat.' }),
  }),
  execute: () => 'ok',
})`,
    app: `import { Agent, OpenAIProvider, Runner } from '@openai/agents'
      const runner = new Runner({ tracingDisabled: true, modelProvider: new OpenAIProvider({ ...${ENDPOINT}, useResponses: false }) })
      await runner.run(new Agent({ name: 'a', model: 'm', tools: Object.values(tools) }), 'Hi')`,
  },
  'MCP SDK': {
    head: `import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js'\nimport { z } from 'zod3'
export const server = new McpServer({ name: 's', version: '1' })\n`,
    tool: (name) => `server.tool(
  '${name}',
  'Books ' +
    'a seat.',
  { seat: z.string().describe('The seat.') },
  () => ({ content: [] }),
)`,
    app: `import { Client } from '@modelcontextprotocol/sdk/client/index.js'
      import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js'
      const [near, far] = InMemoryTransport.createLinkedPair()
      const client = new Client({ name: 'c', version: '1' })
      await Promise.all([tools.server.connect(far), client.connect(near)])
      const listed = (await client.listTools()).tools.map((tool) => ({ ...tool, parameters: tool.inputSchema }))
      await fetch(process.argv[2], { method: 'POST', body: JSON.stringify({ tools: listed }) })`,
  },
  'LangChain in Python': {
    head: 'from langchain_core.tools import tool\n',
    tool: (name) => `@tool(parse_docstring=True)
def ${name}(seat: str) -> str:
    """Books a seat.

    Args:
        seat: The seat.
    """
    return "ok"`,
    app: `from langchain_core.tools import BaseTool
from langchain_openai import ChatOpenAI
ChatOpenAI(model="m", api_key="k", base_url=sys.argv[1]).bind_tools([t for t in vars(tools).values() if isinstance(t, BaseTool)]).invoke("Hi")`,
  },
  FastMCP: {
    head: 'from typing import Annotated\n\nfrom fastmcp import FastMCP\nfrom pydantic import Field\n\nmcp = FastMCP("s")\n',
    tool: (name) => `@mcp.tool
def ${name}(
    seat: Annotated[str, Field(description='The seat.')],
) -> str:
    """Books a seat."""
    return "ok"`,
    app: `from fastmcp import Client
async def main():
    async with Client(tools.mcp) as client:
        listed = [t.model_dump(by_alias=True) for t in await client.list_tools()]
    ${POST}
asyncio.run(main())`,
  },
  'Pydantic AI': {
    head: 'from pydantic_ai import Agent\n\nagent = Agent()\n',
    tool: (name) => `@agent.tool_plain
def ${name}(seat: str) -> str:
    """Books a seat.

    :param seat: The seat.
    """
    return "ok"`,
    app: `from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider
tools.agent.run_sync("Hi", model=OpenAIChatModel("m", provider=OpenAIProvider(base_url=sys.argv[1], api_key="k")))`,
  },
}

/** Runs the user's program against a loopback model, and gives the texts of the tools in its request. */
async function onTheWire(command: string, args: string[]) {
  const requests = []
  const server = createServer(async (request, response) => {
    requests.push(await json(request))
    const choices = [{ index: 0, finish_reason: 'stop', message: { role: 'assistant', content: 'Hello' } }]
    response.setHeader('content-type', 'application/json')
    response.end(JSON.stringify({ id: 'x', object: 'chat.completion', created: 1, model: 'm', choices }))
  }).listen(0, '127.0.0.1')
  onTestFinished(() => void server.close())
  await once(server, 'listening')
  await promisify(execFile)(command, [...args, `http://127.0.0.1:${server.address().port}/v1`])
  const entries = requests[0].tools.flatMap((item) => {
    const { name, description, parameters } = item.function ?? item
    return [
      [name, description],
      [`${name}.seat`, parameters.properties.seat.description],
    ]
  })
  return Object.fromEntries(entries)
}

const AWKWARD = [
  "'",
  '"',
  '"""',
  "'''",
  '`',
  '${',
  '${x}',
  '{x}',
  '%s',
  '\\',
  '\\n',
  '\\u0041',
  '\n',
  '\n\n',
  '\n  - ',
  '\t',
  ' ',
  ' ',
  '$&',
  '*/',
  '#',
  ': ',
]
const WORDS = [
  '订座，靠窗。',
  '😀',
  'Use it',
  'when a seat is wanted',
  '\n\nReturns:\n    A code.',
  '\n\nExample: book("1A")',
  '\n\nArgs:\n    seat: x',
]
const awkwardText = fc
  .array(fc.constantFrom(...AWKWARD, ...WORDS), { minLength: 1, maxLength: 14, size: 'max' })
  .map((parts) => parts.join('').trim())
  .filter((text) => text !== '')

describe.each(Object.entries(FRAMEWORKS))('%s', (_, { head, tool, app }) => {
  const isPython = head.startsWith('from')
  test.skipIf(isPython && lacksPython())(
    'sends the applied wording, plain or awkward, from the user’s own code',
    { timeout: 240_000 },
    async () => {
      const names = ['book', ...Array.from({ length: isPython ? 6 : 12 }, (_, index) => `book${index}`)]
      const [module, program] = isPython ? ['tools.py', 'app.py'] : ['tools.mjs', 'app.mjs']
      const { repository, apply, diff, engine } = await linkedRepository({
        [module]: `${[head, ...names.map(tool)].join('\n\n')}\n`,
        [program]: `${isPython ? 'import asyncio, json, sys, urllib.request, tools' : `import * as tools from './tools.mjs'`}\n${app}\n`,
      })
      const plain = { book: 'Books a window.', 'book.seat': 'The row.' }
      expect(await apply(plain)).toEqual([])
      const lines = diff().split('\n')
      const [removed, added] = ['-', '+'].map((sign) =>
        lines.filter((line) => line[0] === sign).map((line) => line.slice(1)),
      )
      expect(removed).toHaveLength(2)
      expect(added).toEqual(removed.map((line) => line.replace('a seat.', 'a window.').replace('seat.', 'row.')))

      const fields = names.slice(1).flatMap((name) => [name, `${name}.seat`])
      const texts = fc.sample(awkwardText, { seed: Number(process.env.SEED ?? 12), numRuns: fields.length })
      const awkward = Object.fromEntries(fields.map((field, index) => [field, texts[index]]))
      expect(await apply(awkward)).toEqual([])
      const path = join(repository, program)
      expect(await (isPython ? onTheWire(PYTHON, ['-B', path]) : onTheWire(process.execPath, [path]))).toEqual({
        ...plain,
        ...awkward,
      })
      expect(await engine.sources.sync({ check: true })).toMatchObject({ isInStep: true })

      await engine.apply.undo()
      await engine.apply.undo()
      expect(diff()).toBe('')
    },
  )
})
