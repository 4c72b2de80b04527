import { Client } from '@modelcontextprotocol/client'
import { PassThrough } from 'node:stream'
import { expect, onTestFinished, test } from 'vitest'
import { serveMcp } from '#main/export/mcp-server'
import { fingerprinter } from '#main/history/fingerprint'
import { readMcpServer } from '#main/import/mcp'
import { LineTransport } from '#main/tools/mcp-transports'
import { applyVariant } from '#shared/runs/applied-variant'
import { adopt } from '#shared/variants/adopt'
import { openWorkspace, runProject } from '../../support/engine'
import { startEverything } from '../../support/mcp'
import { tempProject } from '../../support/project'
import { startModel } from '../../support/server'

const files = (settings = {}) => ({
  'callsheet.yaml': {
    version: 1,
    ...settings,
    system: 'Help.',
    mcpServers: { desk: { command: 'x', instructions: 'Look first.' } },
  },
  'tools/look.yaml': { mcp: { server: 'desk' } },
  'tools/other.yaml': {
    parameters: { type: 'object', properties: { id: { type: 'integer', maximum: 9223372036854775807n } } },
    fixtures: [{ when: { id: 9007199254740993n }, result: { next: 9007199254740995n } }],
  },
  'variants/v.yaml': { instructions: { desk: '先查询。' } },
  'cases/all.yaml': [
    { id: 'all', input: 'A', expect: { calls: [] } },
    {
      id: 'own',
      messages: [
        { role: 'system', content: 'Mine.' },
        { role: 'user', content: 'B' },
      ],
      expect: { calls: [] },
    },
    { id: 'without', input: 'C', tools: ['other'], expect: { calls: [] } },
  ],
})

test('an import keeps the instructions of the server', async () => {
  const { server } = await readMcpServer(
    openWorkspace(tempProject()),
    { url: (await startEverything()).url },
    new AbortController().signal,
  )
  expect(server!.settings.instructions).toContain('Everything')
})

test('instructions follow the system prompt where a tool of their server is offered, as the variant words them', async () => {
  const model = await startModel('Hello.')
  await runProject(tempProject(files(model.settings())), { variants: ['base', 'v'] })
  const section = '\n\n# MCP Server Instructions\n\n## desk\n\n'
  expect(model.requests.map(({ body }) => body.messages[0].content).sort()).toEqual([
    'Help.',
    'Help.',
    ...['Help.', 'Mine.'].flatMap((system) => [`${system}${section}Look first.`, `${system}${section}先查询。`]),
  ])
})

test('Adopt writes them into the settings, which leaves stale the cases that were sent them', () => {
  const workspace = openWorkspace(tempProject(files()))
  const fingerprints = ({ project } = workspace) =>
    project.suites.all!.map(fingerprinter(project, applyVariant(project, 'base'), 'mock'))
  const before = fingerprints()
  workspace.save(adopt(workspace.project, 'v', workspace.project.variants.v!).edits)
  expect([workspace.project.settings.mcpServers!.desk!.instructions, workspace.project.variants]).toEqual([
    '先查询。',
    {},
  ])
  expect(fingerprints().map((now, index) => now === before[index])).toEqual([false, false, true])
})

test.each(['legacy', { pin: '2026-07-28' }] as const)(
  'the project is served with its instructions and exact integers: %j',
  async (mode) => {
    const [toServer, toClient] = [new PassThrough(), new PassThrough()]
    onTestFinished(serveMcp(openWorkspace(tempProject(files())), { variant: 'v' }, toServer, toClient).close)
    const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode } })
    await client.connect(new LineTransport(toClient, toServer))
    let wire = ''
    toClient.on('data', (chunk) => (wire += chunk))
    expect(client.getInstructions()).toBe('先查询。')
    await client.listTools()
    expect(wire).toContain('"maximum":9223372036854775807}')
    const { content } = await client.callTool({ name: 'other', arguments: { id: 9007199254740993n } })
    expect(content).toEqual([{ type: 'text', text: '{"next":9007199254740995}' }])
  },
)
