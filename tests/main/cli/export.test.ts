import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { ToolListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js'
import { once } from 'node:events'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { describe, expect, onTestFinished, test } from 'vitest'
import { cli, ROOT, spawnCli } from '../../support/cli'
import { EVERYTHING_OVER_STDIO } from '../../support/mcp'
import { read, tempDir, tempProject, weatherTool, writeFiles } from '../../support/project'

describe('callsheet export', () => {
  test('writes, checks, and overwrites an edit only when forced', async () => {
    const dir = tempProject({ 'tools/get_weather.yaml': weatherTool })
    const out = tempDir()
    const run = (...flags: string[]) => cli(['export', dir, '--format', 'ts', '--out', out, ...flags])
    expect(await run()).toMatchObject({ code: 0, stdout: expect.stringContaining('Exported 1 tool') })
    expect(await run('--check')).toMatchObject({ code: 0 })
    writeFiles(out, { 'get_weather.ts': '// Mine' })
    expect(await run('--check')).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('get_weather.ts was edited'),
    })
    expect(await run()).toMatchObject({ code: 2, stderr: expect.stringContaining('--force') })
    expect(await run('--force', '--plain-zod')).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('+ additionalProperties: false'),
    })
    expect(read(out, 'index.ts')).toContain('export const tools')
  })

  test('prints JSON alone on standard output, or writes it to a named file', async () => {
    const dir = tempProject({ 'tools/get_weather.yaml': weatherTool })
    const printed = await cli(['export', dir, '--format', 'openai', '--strict'])
    expect(printed.json()[0].function.name).toBe('get_weather')
    expect(printed.stderr).toContain('~ required: ["city"] becomes ["city","unit"]')
    await cli(['export', dir, '--format', 'anthropic', '--out', join(dir, 'mine.json')])
    expect(JSON.parse(read(dir, 'mine.json'))[0].input_schema).toEqual(weatherTool.parameters)
  })

  test('refuses a project with a broken tool, which would otherwise be left out', async () => {
    const dir = tempProject({ 'tools/a.yaml': weatherTool, 'tools/b.yaml': 'descripton: x' })
    expect(await cli(['export', dir, '--format', 'mcp'])).toMatchObject({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining('tools/b.yaml:1'),
    })
  })
})

describe('callsheet mcp', () => {
  test('serves live tools to the official client, and follows the files', async () => {
    const dir = tempProject({
      'tools/get_weather.yaml': weatherTool,
      'tools/noisy.yaml': { code: './noisy.ts', timeoutMs: 60_000 },
      'tools/noisy.ts': "export default () => (console.log('not protocol'), [1, 2])",
    })
    const client = new Client({ name: 'test', version: '1' })
    const changed = new Promise((resolve) => client.setNotificationHandler(ToolListChangedNotificationSchema, resolve))
    await client.connect(
      new StdioClientTransport({
        command: process.execPath,
        args: [join(ROOT, 'bin/callsheet.js'), 'mcp', dir],
        env: { CALLSHEET_HOME: tempDir() },
      }),
    )
    onTestFinished(() => client.close())
    const call = async (name: string, args?: Record<string, unknown>) => {
      const { content, isError } = await client.callTool({ name, arguments: args })
      return [isError, content[0].text]
    }

    const { name, description, parameters } = weatherTool
    expect((await client.listTools()).tools[0]).toEqual({ name, description, inputSchema: parameters })
    expect(await call(name, { city: 'BEIJING' })).toEqual([false, '{"temp":25.3}'])
    expect(await call(name, { city: 'Atlantis' })).toEqual([true, 'No weather for that city.'])
    expect(await call(name)).toEqual([true, expect.stringContaining('`city` is required')])
    expect(await call('noisy')).toEqual([false, '[1,2]'])
    await expect(call('nothing')).rejects.toThrow('There is no tool named nothing')

    writeFiles(dir, { 'tools/get_weather.yaml': { ...weatherTool, description: 'Reworded.' } })
    await changed
    expect((await client.listTools()).tools[0]!.description).toBe('Reworded.')
  })

  test('passes on the title, annotations and output schema of imported tools, with structured results', async () => {
    const dir = tempProject()
    const words = [EVERYTHING_OVER_STDIO.command, ...EVERYTHING_OVER_STDIO.args]
    expect(await cli(['import', dir, '--from', `mcp:${words.join(' ')}`])).toMatchObject({ code: 0 })
    const connect = async (server) => {
      const client = new Client({ name: 'test', version: '1' })
      await client.connect(new StdioClientTransport({ ...server, env: { CALLSHEET_HOME: tempDir() } }))
      onTestFinished(() => client.close())
      const name = 'get-structured-content'
      const { title, annotations, outputSchema } = (await client.listTools()).tools.find((tool) => tool.name === name)!
      const { structuredContent } = await client.callTool({ name, arguments: { location: 'Chicago' } })
      return { title, annotations, outputSchema, structuredContent }
    }
    const original = await connect(EVERYTHING_OVER_STDIO)
    expect(Object.values(original)).not.toContain(undefined)
    expect(await connect({ command: process.execPath, args: [join(ROOT, 'bin/callsheet.js'), 'mcp', dir] })).toEqual(
      original,
    )
  })

  test('answers what it was asked before its input ended, and then exits', async () => {
    const child = spawnCli([
      'mcp',
      tempProject({ 'tools/slow.yaml': { fixtures: [{ delayMs: 200, result: 'late' }] } }),
    ])
    child.stdin.end(`${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'slow' } })}\n`)
    const [output, [code]] = await Promise.all([text(child.stdout), once(child, 'close')])
    expect([code, JSON.parse(output).result.content[0].text]).toEqual([0, 'late'])
  })

  test('refuses two tools of one name', async () => {
    const dir = tempProject({ 'tools/a.yaml': weatherTool, 'tools/b.yaml': weatherTool })
    expect(await cli(['mcp', dir])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('More than one tool is named `get_weather`'),
    })
  })
})
