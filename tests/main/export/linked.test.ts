import { build } from 'esbuild'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { mapValues } from '#shared/json'
import { lacksPython, PYTHON } from '../../support/needs'
import { writeFiles } from '../../support/project'
import { exportProject, run, toolFiles, typeErrors, userFolder } from './support/exported'

vi.setConfig({ testTimeout: 300_000 })

const parameters = { type: 'object', properties: { seat: { type: 'string' } }, required: ['seat'] }

/** A repository with a project in it, whose tools are linked to these places in one file. `book` is reworded, and has fixtures. */
function linkedTo(file: string, source: string, places: Record<string, string>) {
  const home = writeFiles(userFolder(), { [file]: source })
  const shipped = mapValues(places, (place) => ({ description: 'Old.', parameters, code: `../../${file}#${place}` }))
  const dir = writeFiles(join(home, 'callsheet'), {
    'callsheet.yaml': { version: 1 },
    'links/app.yaml': {
      from: `../${file}`,
      tools: mapValues(shipped, (tool) => ({ file: `../${file}`, shipped: tool })),
    },
    ...toolFiles({ ...shipped, book: { description: 'New.', parameters, fixtures: [{ result: 'canned' }] } }),
    'variants/place.yaml': { tools: { book: { name: 'reserve', renameArgs: { seat: 'place' } } } },
  })
  return { home, dir }
}

test('TypeScript imports the originals, which keep their state, config and artifacts', async () => {
  const { home, dir } = linkedTo(
    'src/tools.ts',
    `import { tool } from '@langchain/core/tools'
    import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js'
    import { tool as agentsTool } from '@openai/agents'
    import { tool as aiTool } from 'ai'
    import { z } from 'zod'
    export const booked: string[] = []
    const schema = z.object({ seat: z.string(), meal: z.string().default('fish') })
    export const book = tool(async ({ seat }, config) => [\`for \${config.configurable?.user}\`, { number: booked.push(seat) }], {
      name: 'book', description: 'Old.', schema, responseFormat: 'content_and_artifact' })
    export const makeTools = () => ({ hold: aiTool({ inputSchema: schema, execute: ({ meal }, { toolCallId }) => [meal, toolCallId, booked.length] }) })
    export const list = [agentsTool({ name: 'free', description: '', parameters: z.object({ seat: z.string() }), execute: ({ seat }) => \`freed \${seat}\` })]
    export const server = new McpServer({ name: 's', version: '1' })
    server.registerTool('check', { inputSchema: { seat: z.string() } }, ({ seat }) => ({ content: [{ type: 'text', text: \`\${booked.includes(seat)}\` }] }))`,
    { book: 'book', hold: 'makeTools().hold', free: 'list.free', check: 'server.check' },
  )
  for (const format of ['ts', 'ts-class', 'ai-sdk'] as const) {
    const { out, packages } = await exportProject(dir, { format, variant: 'place' }, home)
    expect(existsSync(join(out, 'code'))).toBe(false)
    expect(packages).not.toContain('zod@4')
  }
  const contents = `import { booked } from './src/tools.js'
    import * as plain from './exported_ts/index.js'
    import * as classes from './exported_ts_class/index.js'
    import { tools } from './exported_ai_sdk/index.js'
    const said = []
    for (const { book } of [plain, classes]) {
      const { content, artifact, name } = await book.invoke({ type: 'tool_call', id: 'c', name: 'reserve', args: { place: '1A' } }, { configurable: { user: 'ann' } })
      said.push([book.description, name, content, artifact])
    }
    for (const name of ['hold', 'free', 'check']) said.push(await plain[name].invoke({ seat: '1A' }))
    said.push(await tools.hold.execute({ seat: '1A' }, { toolCallId: 'mine', messages: [] }))
    console.log(JSON.stringify([...said, booked]))`
  const outfile = join(home, 'app.js')
  await build({
    stdin: { contents, resolveDir: home },
    outfile,
    bundle: true,
    packages: 'external',
    format: 'esm',
    platform: 'node',
  })
  const { stdout, stderr } = await run(process.execPath, [outfile])
  expect(stderr).toBe('')
  expect(JSON.parse(stdout)).toEqual([
    ['New.', 'reserve', 'for ann', { number: 1 }],
    ['New.', 'reserve', 'for ann', { number: 2 }],
    '["fish","call",2]',
    'freed 1A',
    'true',
    '["fish","mine",2]',
    ['1A', '1A'],
  ])
  expect(await typeErrors(home)).toBe('')
})

test('a module that starts an MCP server is not imported', async () => {
  const source = `import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js'
    await new McpServer({ name: 's', version: '1' }).connect(transport)`
  const { dir } = linkedTo('server.ts', source, { book: 'server.book' })
  const { tools } = await exportProject(dir, { format: 'ts' })
  expect(tools[0]!.notes).toEqual([expect.stringContaining('cannot be imported without starting it')])
})

test.skipIf(lacksPython())('Python does too, with what LangGraph injects', async () => {
  const { home, dir } = linkedTo(
    'shop/tools.py',
    `from typing import Annotated
from fastmcp import FastMCP
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import tool
from langgraph.prebuilt import InjectedState, ToolRuntime
from pydantic_ai import Agent

booked = []
server, agent = FastMCP("s"), Agent()

@tool(response_format="content_and_artifact")
def book(seat: str, config: RunnableConfig, state: Annotated[dict, InjectedState], runtime: ToolRuntime):
    """Old."""
    booked.append(seat)
    return f"for {config['configurable']['user']} {len(state['messages'])} {runtime.tool_call_id}", {"number": len(booked)}

async def hold(seat: str) -> str:
    return f"held {seat}"

@server.tool
def check(seat: str) -> int:
    return booked.count(seat)

@agent.tool_plain
def free(seat: str) -> str:
    return f"freed {seat}"
`,
    { book: 'book', hold: 'hold', check: 'server.check', free: 'agent.free' },
  )
  writeFiles(home, { 'shop/__init__.py': '' })
  const { drive } = await exportProject(dir, { format: 'python', variant: 'place' }, home)
  expect((await drive({ send: true })).sent.book.function).toEqual({
    name: 'reserve',
    description: 'New.',
    parameters: { type: 'object', properties: { place: { type: 'string' } }, required: ['place'] },
  })
  const script = `import json
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode
from exported_python import check, free, hold, tools
from shop.tools import booked
graph = StateGraph(MessagesState).add_node("tools", ToolNode(tools)).add_edge(START, "tools").compile()
asked = {"role": "ai", "content": "", "tool_calls": [{"id": "c", "name": "reserve", "args": {"place": "1A"}}]}
reply = graph.invoke({"messages": [asked]}, {"configurable": {"user": "ann"}})["messages"][-1]
print(json.dumps([reply.name, reply.content, reply.artifact, booked, *(one.invoke({"seat": "1A"}) for one in (hold, check, free))]))`
  const { stdout, stderr } = await run(PYTHON, ['-B', '-c', script], { cwd: home })
  expect(stdout ? JSON.parse(stdout) : stderr).toEqual([
    'reserve',
    'for ann 1 c',
    { number: 1 },
    ['1A'],
    'held 1A',
    '1',
    'freed 1A',
  ])
})
