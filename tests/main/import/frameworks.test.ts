// Each framework's own package writes the definitions, and runs the tools.
import { cpSync, readdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { readModuleTools } from '#main/import/module'
import { callAlone } from '#main/tools/call'
import { offerTool } from '#shared/runs/applied-variant'
import { ROOT } from '../../support/cli'
import { openWorkspace } from '../../support/engine'
import { lacksPython, PYTHON } from '../../support/needs'
import { tempDir, tempProject, writeFiles } from '../../support/project'

const signal = new AbortController().signal

/** Reads `FILE` or `FILE#factory`, and gives the means to call its tools in one trial. */
async function link(files: Record<string, string>, from = Object.keys(files)[0]!) {
  const dir = tempProject({ 'callsheet.yaml': { version: 1, python: process.env.TEST_PYTHON ?? PYTHON }, ...files })
  symlinkSync(join(ROOT, 'node_modules'), join(dir, 'node_modules'), 'junction')
  const workspace = openWorkspace(dir)
  const [file = '', factory] = from.split('#')
  const found = await readModuleTools(workspace, { path: join(dir, file), factory }, signal)
  let session = workspace.bodies.session()
  const call = async (id: string, args = {}) => {
    const { result, error, issues } = (await callAlone(session, offerTool(id, found.tools[id]!), args, signal)).call
    return issues ? 'refused' : (error ?? result)
  }
  const nextTrial = () => {
    session.close()
    session = workspace.bodies.session()
  }
  const places = Object.values(found.tools).map(({ code }) => code!.split('#')[1])
  return { ...found, dir, places, call, nextTrial }
}

/** Every module has `book(seat, count = 1)`, which adds up the seats, and fails for the seat `none`. */
async function expectBooking({ tools, bad, call, nextTrial }: Awaited<ReturnType<typeof link>>) {
  expect(bad).toEqual([])
  expect(tools.book).toMatchObject({
    description: expect.stringContaining('订座.'),
    parameters: { properties: { seat: { type: 'string', description: 'The seat.' } } },
  })
  expect([await call('book', { seat: 'a' }), await call('book', { seat: 'b', count: 2 })]).toEqual([
    '1 booked',
    '3 booked',
  ])
  expect(await call('book', { seat: 'none' })).toContain('No such seat.')
  expect(await call('book', { count: 1 })).toBe('refused')
  nextTrial()
  expect(await call('book', { seat: 'a' })).toBe('1 booked')
}

const bookingIn = (zod = 'zod') => `
  import { z } from '${zod}'
  let booked = 0
  const description = '订座.'
  const shape = { seat: z.string().describe('The seat.'), count: z.number().default(1) }
  const run = async ({ seat, count }) => {
    if (seat === 'none') throw new Error('No such seat.')
    return (booked += count) + ' booked'
  }
  const reply = async (args) => ({ content: [{ type: 'text', text: await run(args) }] })`

const SDK = `import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js'
  import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'`

describe('TypeScript', () => {
  test.each([
    [
      'LangChain',
      'book',
      `import { tool } from '@langchain/core/tools'
      export const book = tool(run, { name: 'book', description, schema: z.object(shape) })`,
    ],
    [
      'the AI SDK',
      'bookTool',
      `import { tool } from 'ai'
      export const bookTool = tool({ description, inputSchema: z.object(shape), execute: run })
      export const all = { book: bookTool }`,
    ],
    [
      'the AI SDK on Zod 3, as a generator',
      'default.book',
      `import { tool } from 'ai'
      export default { book: tool({ description, inputSchema: z.object(shape), async *execute(args) { yield 0; yield await run(args) } }) }`,
      'zod3',
    ],
    [
      'the Agents SDK',
      'agent.book',
      `import { Agent, tool } from '@openai/agents'
      export const agent = new Agent({ name: 'a', tools: [tool({ name: 'book', description, parameters: z.object(shape), execute: run })] })`,
    ],
    [
      'an MCP server that is not exported, and starts late',
      'server.book',
      `${SDK}
      import { createServer } from 'node:http'
      async function main() {
        await new Promise((done) => setTimeout(done, 50))
        const mine = new McpServer({ name: 'a', version: '1' })
        mine.registerTool('book', { description, inputSchema: shape }, reply)
        await mine.connect(new StdioServerTransport())
        createServer().listen(0, '127.0.0.1', () => process.exit(1))
      }
      main()`,
      'zod3',
    ],
    [
      'an MCP server on version 2 of the SDK',
      'server.book',
      `import { McpServer } from '@modelcontextprotocol/server'
      import { serveStdio } from '@modelcontextprotocol/server/stdio'
      serveStdio(() => {
        const server = new McpServer({ name: 'a', version: '1' })
        server.registerTool('book', { description, inputSchema: z.object(shape) }, reply)
        return server
      })`,
    ],
  ])('%s', async (_, place, source, zod?: string) => {
    const linked = await link({ 'src/seats.ts': `${bookingIn(zod)}\n${source}` })
    expect(linked.places).toEqual([place])
    await expectBooking(linked)
  })

  test('a factory’s server keeps its annotations and instructions, and names the files that it read', async () => {
    const source = `${bookingIn()}\n${SDK}
      import 'server-only'
      import { readFileSync } from 'node:fs'
      import { hints } from '~/hints'
      export async function make() {
        const instructions = readFileSync(new URL('./about.md', import.meta.url), 'utf8')
        const server = new McpServer({ name: 'a', version: '1' }, { instructions })
        server.registerTool('book', { description, inputSchema: shape, annotations: hints }, reply)
        return server
      }`
    const files = {
      'src/about.md': 'Book early.',
      'src/hints.ts': 'export const hints = { readOnlyHint: false }',
      'src/seats.ts': source,
    }
    const linked = await link(
      { ...files, 'tsconfig.json': '{"compilerOptions":{"paths":{"~/*":["./src/*"]}}}' },
      'src/seats.ts#make',
    )
    expect(linked).toMatchObject({
      places: ['make().book'],
      instructions: 'Book early.',
      inputs: Object.keys(files).map((file) => join(linked.dir, file)),
      tools: { book: { annotations: { readOnlyHint: false } } },
    })
    await expectBooking(linked)
  })

  test('a call that the original accepts is accepted, unless a rule that was added here refuses it', async () => {
    const { call, tools } = await link({
      'a.ts': `import { tool } from '@langchain/core/tools'
        import { z } from 'zod'
        export const twice = tool(({ n }) => n * 2, { name: 'twice', schema: z.object({ n: z.coerce.number() }) })`,
    })
    expect([await call('twice', { n: '4', extra: 1 }), await call('twice', { n: 'x' })]).toEqual([8, 'refused'])
    tools.twice = { ...tools.twice, parameters: { type: 'object', properties: { n: { type: 'number', maximum: 3 } } } }
    expect(await call('twice', { n: 4 })).toBe('refused')
  })
})

const BOOKING = `
from .store import seats

def add(seat, count):
    if seat == "none":
        raise Failure("No such seat.")
    seats.extend([seat] * count)
    return f"{len(seats)} booked"
`
const BOOK = `def book(seat: Annotated[str, Field(description="The seat.")], count: int = 1) -> str:
    """订座."""
    return add(seat, count)`
const DOCUMENTED = `def book(seat: str, count: int = 1) -> str:
    """订座.

    Args:
        seat: The seat.
    """
    return add(seat, count)`

const pythonPackage = (source: string) => ({
  'src/shop/seats.py': `from typing import Annotated\nfrom pydantic import BaseModel, Field\nFailure = ValueError\n${BOOKING}\n${source}\n`,
  'src/shop/store.py': 'seats = []',
})

describe.skipIf(lacksPython())('Python', () => {
  test.each([
    [
      'LangChain’s `@tool`',
      'book',
      `from langchain_core.tools import tool\n@tool(parse_docstring=True)\nasync ${DOCUMENTED}`,
    ],
    [
      'a `BaseTool` class',
      'Book',
      `from langchain_core.tools import BaseTool
class Input(BaseModel):
    seat: str = Field(description="The seat.")
    count: int = 1
class Book(BaseTool):
    name: str = "book"
    description: str = "订座."
    args_schema: type[BaseModel] = Input
    def _run(self, seat, count=1):
        return add(seat, count)`,
    ],
    ['plain functions', 'TOOLS.book', `${DOCUMENTED}\nTOOLS = [book]`],
    [
      'FastMCP, run as it loads',
      'mcp.book',
      `from fastmcp import FastMCP\nmcp = FastMCP("a")\n@mcp.tool\n${BOOK}\nmcp.run()`,
    ],
    [
      'the MCP SDK’s server',
      'app.book',
      `try:
    from mcp.server.fastmcp import FastMCP
except ImportError:
    from mcp.server.mcpserver import MCPServer as FastMCP
    from mcp.server.mcpserver.exceptions import ToolError as Failure
app = FastMCP("a")\n@app.tool()\n${BOOK}`,
    ],
    [
      'Pydantic AI',
      'agent.book',
      `from pydantic_ai import Agent, RunContext
class Deps:
    size = 1
agent = Agent("test", deps_type=Deps)
@agent.tool
async ${DOCUMENTED.replace('(seat', '(ctx: RunContext[Deps], seat').replace('seat, count)', 'seat, count * ctx.deps.size)')}`,
    ],
  ])('%s', async (_, place, source) => {
    const linked = await link(pythonPackage(source))
    expect(linked.places).toEqual([place])
    expect(linked.inputs).toEqual(['seats', 'store'].map((name) => join(linked.dir, `src/shop/${name}.py`)))
    await expectBooking(linked)
    expect(await linked.call('book', { seat: 'a', count: '2' })).toBe('3 booked')
    expect(readdirSync(join(linked.dir, 'src/shop'))).not.toContain('__pycache__')
  })

  test('a factory’s tools get what LangGraph injects, keep long integers, and have a time limit', async () => {
    const { places, call, tools } = await link(
      {
        'a.py': `
from typing import Annotated
from langchain_core.tools import InjectedToolCallId, tool
from langgraph.prebuilt import InjectedState

from langgraph.runtime import get_runtime

class Context:
    shop = "east"

def make():
    async def shop() -> str:
        """Which shop."""
        return get_runtime().context.shop
    @tool
    def following(n: int, step: int = None) -> dict:
        """The next ID."""
        return {"id": n + (step or 1)}
    @tool
    def injected(state: Annotated[dict, InjectedState], id: Annotated[str, InjectedToolCallId]) -> str:
        """Looks around."""
        return f"{len(state['messages'])} {id}"
    @tool
    def spin() -> str:
        """Never ends."""
        while True: pass
    return [following, injected, shop, spin]
`,
      },
      'a.py#make',
    )
    expect(places).toEqual(['make().following', 'make().injected', 'make().shop', 'make().spin'])
    expect(await call('following', { n: 9007199254740993n })).toEqual({ id: 9007199254740994n })
    expect(await call('injected')).toBe('1 call')
    expect(await call('shop')).toBe('east')
    tools.spin!.timeoutMs = 200
    expect(await call('spin')).toBe('The tool did not finish within 200 ms.')
  })
})

test.each(
  [
    [
      'src/a.ts',
      'src/words.ts',
      (text: string) => `export default '${text}'`,
      `import { tool } from '@langchain/core/tools'
    import description from './words'
    export const a = tool(() => '', { name: 'a', description })`,
    ],
    [
      'src/a.py',
      'src/words.py',
      (text: string) => `TEXT = "${text}"`,
      `from langchain_core.tools import tool
from words import TEXT
@tool(description=TEXT)
def a() -> str: ...`,
    ],
  ].filter(([file]) => !String(file).endsWith('.py') || !lacksPython()) as [
    string,
    string,
    (text: string) => string,
    string,
  ][],
)('%s is read in a copy of the repository, with the packages of the original', async (file, words, wordsOf, source) => {
  const [original, root] = [tempProject({ [file]: source, [words]: wordsOf('Old.') }), tempDir()]
  cpSync(original, root, { recursive: true })
  writeFiles(original, { [words]: wordsOf('New.') })
  for (const name of ['node_modules', '.venv']) symlinkSync(join(ROOT, name), join(original, name), 'junction')
  const { tools } = await readModuleTools(
    openWorkspace(original),
    { path: join(root, file), copy: { original, root } },
    signal,
  )
  expect(tools.a).toMatchObject({ description: 'Old.', code: `../${file}#a` })
})
