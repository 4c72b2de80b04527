import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { readSource } from '#main/import/read'
import { cli, ROOT } from '../../support/cli'
import { openWorkspace, runProject } from '../../support/engine'
import { lacksPython, PYTHON } from '../../support/needs'
import { tempProject, writeFiles } from '../../support/project'
import { chatReply, startServer } from '../../support/server'
import { importInto } from './support'

function projectWith(files: Record<string, string>) {
  const dir = tempProject(files)
  symlinkSync(join(ROOT, 'node_modules'), join(dir, 'node_modules'), 'junction')
  return dir
}

const MODULE = `
import { DynamicTool, StructuredTool, tool } from '@langchain/core/tools'
import { z } from 'zod'
console.log('noise')
export const add = tool(({ a, b }: { a: number; b: number }) => a + b, {
  name: 'add', description: '相加.', returnDirect: true, schema: z.object({ a: z.number(), b: z.number() }),
})
export default new DynamicTool({ name: 'shout', description: 'Shouts.', func: async (text) => text.toUpperCase() })
class Ping extends StructuredTool {
  name = 'ping'; description = 'Pings.'; schema = { type: 'object', properties: {} }
  async _call() { return 'pong' }
}
export const tools = [add, new Ping()]
export const dated = tool(() => '', { name: 'dated', schema: z.object({ on: z.date() }) })
export const nothing = null
`

describe('a TypeScript module', () => {
  test('gives its tools, which run live from it', async () => {
    const dir = projectWith({ 'src/tools.ts': MODULE })
    const { project, found } = await importInto(dir, { kind: 'file', path: 'src/tools.ts' })
    expect(project.tools).toMatchObject({
      add: {
        description: '相加.',
        returnDirect: true,
        code: '../src/tools.ts#add',
        parameters: { required: ['a', 'b'] },
      },
      shout: { code: '../src/tools.ts#default', parameters: { properties: { input: { type: 'string' } } } },
      ping: { code: '../src/tools.ts#tools.ping' },
    })
    expect(found.bad).toEqual([{ where: 'dated', message: expect.stringContaining('Date cannot be represented') }])
    writeFiles(dir, {
      'cases/live.yaml': [
        { id: 'add', call: { tool: 'add', args: { a: 1, b: 2 } }, expect: { result: 3 } },
        { id: 'ping', call: { tool: 'ping' }, expect: { result: 'pong' } },
        { id: 'shout', call: { tool: 'shout', args: { input: 'hi' } }, expect: { result: 'HI' } },
      ],
    })
    expect((await runProject(dir)).trials.map(({ status }) => status)).toEqual(['pass', 'pass', 'pass'])
  })

  test('may be CommonJS', async () => {
    const dir = projectWith({
      'tools.cjs': `const { DynamicTool } = require('@langchain/core/tools')
        module.exports = { echo: new DynamicTool({ name: 'echo', description: 'Echoes.', func: async (text) => text }) }`,
      'cases/live.yaml': '- { id: echo, call: { tool: echo, args: { input: hi } }, expect: { result: hi } }',
    })
    await importInto(dir, { kind: 'file', path: 'tools.cjs' })
    expect((await runProject(dir)).trial).toMatchObject({ status: 'pass' })
  })

  test.each([
    ['throw new Error("no key")', /could not be loaded.*no key/],
    ['export const a = (', /does not compile.*bad\.ts:1/],
    ['export const a = 1', /has no tool that can be reached/],
  ])('%s is refused with its cause', async (code, message) => {
    const workspace = openWorkspace(projectWith({ 'bad.ts': code }))
    await expect(readSource(workspace, { kind: 'file', path: 'bad.ts' })).rejects.toThrow(message)
  })
})

test.each(['tools.ts', 'tools.py'])('%s is not run in a folder that is not trusted', async (path) => {
  const workspace = openWorkspace(tempProject({ [path]: '' }), false)
  await expect(readSource(workspace, { kind: 'file', path })).rejects.toThrow('Trust this folder')
})

describe.skipIf(lacksPython())('a Python module', () => {
  test('gives the definitions that its own LangChain sends', async () => {
    const dir = tempProject({
      'app/__init__.py': '',
      'app/words.py': 'ABOUT = "查询天气."',
      'app/tools.py': `\ufeff
from langchain_core.tools import Tool, tool
from .words import ABOUT
print("noise")

@tool(description=ABOUT, return_direct=True)
def get_weather(city: str, days: int = 1) -> str:
    return city

legacy = [Tool(name="shout", description="Shouts.", func=str.upper)]
`.replaceAll('\n', '\r\n'),
    })
    const { project } = await importInto(dir, { kind: 'file', path: 'app/tools.py' }, { python: PYTHON })
    expect(project.tools.get_weather).toEqual({
      name: 'get_weather',
      description: '查询天气.',
      returnDirect: true,
      code: '../app/tools.py#get_weather',
      parameters: {
        type: 'object',
        properties: { city: { type: 'string' }, days: { type: 'integer', default: 1 } },
        required: ['city'],
      },
    })
    expect(project.settings.python).toBe(PYTHON)
    expect(project.tools.shout!.parameters).toMatchObject({ required: ['__arg1'] })
  })

  test('that cannot load, or an interpreter that is not there, is named', async () => {
    const workspace = openWorkspace(tempProject({ 'bad.PY': 'here = __file__\nimport not_installed' }))
    const read = (python: string) => readSource(workspace, { kind: 'file', path: 'bad.PY' }, { python })
    await expect(read(PYTHON)).rejects.toThrow(/bad\.PY:2: .*No module named 'not_installed'.*Name the interpreter/)
    await expect(read(join(workspace.dir, 'python'))).rejects.toThrow('Cannot start')
  })
})

test('a linked server’s instructions reach the model and follow the source, and its tool takes what it accepts', async () => {
  const endpoint = await startServer(({ body }) =>
    chatReply(body.messages.at(-1).role === 'tool' ? 'Done.' : [['twice', { n: '4' }]]),
  )
  const serverSaying = (instructions: string) => `
    import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js'
    import { z } from 'zod'
    const server = new McpServer({ name: 'a', version: '1' }, { instructions: '${instructions}' })
    server.registerTool('twice', { inputSchema: { n: z.coerce.number() } }, ({ n }) => ({ content: [{ type: 'text', text: 'is ' + n * 2 }] }))`
  const dir = projectWith({
    'callsheet.yaml': `{ version: 1, models: { m: { model: m, baseUrl: '${endpoint.url}' } }, defaults: { model: m } }`,
    'server.ts': serverSaying('Count first.'),
  })
  await cli(['import', dir, '--from', join(dir, 'server.ts')])
  writeFiles(dir, { 'cases/all.yaml': [{ id: 'a', input: 'Hi', expect: { calls: [{ tool: 'twice' }] } }] })
  expect((await runProject(dir)).trial.status).toBe('pass')
  expect(endpoint.requests[1].text).toMatch(/Count first\..*is 8/)
  writeFiles(dir, { 'server.ts': serverSaying('Count twice.') })
  expect((await cli(['sync', dir, '--check'])).stdout).toMatch(/Count twice\./)
  await cli(['run', dir, '--first-turn'])
  expect(endpoint.requests[2].text).toContain('Count twice.')
})
