import { join } from 'node:path'
import { expect, test } from 'vitest'
import { readSource } from '#main/import/read'
import { parseServer } from '#shared/import/source'
import { ROOT } from '../../support/cli'
import { openWorkspace, runProject } from '../../support/engine'
import { read, tempDir, tempProject, writeFiles } from '../../support/project'
import { startServer } from '../../support/server'
import { importInto } from './support'

const realServer = (name: string, ...args: string[]) => ({
  kind: 'mcp' as const,
  server: {
    command: process.execPath,
    args: [join(ROOT, `node_modules/@modelcontextprotocol/server-${name}/dist/index.js`), ...args],
  },
})

test('the tools of two real servers import and run', async () => {
  const dir = tempProject()
  const notes = writeFiles(tempDir(), { 'note.txt': '你好' })
  const everything = await importInto(dir, realServer('everything'))
  const { project, found } = await importInto(dir, realServer('filesystem', notes))
  expect([...everything.found.bad, ...found.bad, ...project.problems]).toEqual([])
  expect(Object.keys(project.settings.mcpServers!)).toEqual(['everything', 'secure-filesystem-server'])
  expect(project.tools.echo).toMatchObject({ mcp: { server: 'everything', tool: 'echo' } })

  const readFile = (file: string) => ({ tool: 'read_text_file', args: { path: join(notes, file) } })
  writeFiles(dir, {
    'cases/live.yaml': [
      { id: 'echo', call: { tool: 'echo', args: { message: 'hi' } }, expect: { result: 'Echo: hi' } },
      { id: 'sum', call: { tool: 'get-sum', args: { a: 2, b: 3 } }, expect: { result: { $contains: '5' } } },
      { id: 'read', call: readFile('note.txt'), expect: { result: '你好' } },
      { id: 'missing', call: readFile('gone.txt'), expect: { error: { $contains: 'ENOENT' } } },
    ],
  })
  expect((await runProject(dir)).trials.map(({ status }) => status)).toEqual(['pass', 'pass', 'pass', 'pass'])
})

test('every page of a list comes in but for a bad tool, the token stays out of the project, and a second import adds nothing', async () => {
  const server = await startServer(({ body }, response) => {
    if (body?.id === undefined) return response.writeHead(body ? 202 : 405).end()
    const page = Number(body.params?.cursor ?? 1)
    const { protocolVersion } = body.params ?? {}
    const result =
      body.method === 'initialize'
        ? { protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'paged', version: '1' } }
        : {
            tools: [{ name: `t${page}`, inputSchema: page === 2 ? 'broken' : { properties: {}, type: 'object' } }],
            nextCursor: page < 3 ? `${page + 1}` : undefined,
          }
    return { jsonrpc: '2.0', id: body.id, result }
  })
  const dir = tempProject({ '.env': 'TOKEN=sesame-12345\n' })
  const source = { kind: 'mcp' as const, server: parseServer(`${server.url}/mcp`, ['TOKEN']) }
  const { project, found } = await importInto(dir, source)
  expect(Object.keys(project.tools)).toEqual(['t1', 't3'])
  expect(Object.keys(project.tools.t1!.parameters!)).toEqual(['properties', 'type'])
  expect(found.bad).toMatchObject([{ where: 'tool 2', message: expect.stringContaining('`t2`') }])
  expect(server.requests[0]!.headers.authorization).toBe('Bearer sesame-12345')
  expect(read(dir, 'callsheet.yaml')).toContain('Bearer {{env.TOKEN}}')
  expect((await importInto(dir, source)).plan.edits).toEqual([])
})

test('a server that fails to start is quoted, and none starts in a folder that is not trusted', async () => {
  const source = {
    kind: 'mcp' as const,
    server: { command: process.execPath, args: ['-e', 'console.error("no key")'] },
  }
  await expect(readSource(openWorkspace(tempProject()), source)).rejects.toThrow(/Cannot connect[^]*no key/)
  await expect(readSource(openWorkspace(tempProject(), false), source)).rejects.toThrow('Trust this folder')
})

test('a command line is split as a shell would, with Windows paths left whole', () => {
  expect(parseServer('npx -y "C:\\My Tools\\server" --name=\'a b\'', ['KEY'])).toEqual({
    command: 'npx',
    args: ['-y', 'C:\\My Tools\\server', '--name=a b'],
    env: { KEY: '{{env.KEY}}' },
  })
  expect(() => parseServer('server', ['KEY=secret'])).toThrow('only the name')
})
