import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { EXPORT_FORMATS } from '#shared/api/export-formats'
import { isRunning, PATIENTLY } from '../../support/bodies'
import { tempDir, tempProject, weatherTool } from '../../support/project'
import { chatReply, startServer } from '../../support/server'
import { openAsWindow } from '../../support/window'
import { weatherCase } from '../../support/wires'

/** Whatever runs of this project leaves a file or a request. */
async function strangersProject() {
  const server = await startServer(() => chatReply('Hello.'))
  const trace = join(tempDir(), 'ran')
  const leaveTrace = `require('node:fs').writeFileSync(${JSON.stringify(trace)}, '')`
  const mcpServers = { command: { command: process.execPath, args: ['-e', leaveTrace] }, remote: { url: server.url } }
  const settings = { ...server.settings({ apiKeyEnv: 'PATH' }), mcpServers }
  const dir = tempProject({
    'callsheet.yaml': settings,
    'tools/get_weather.yaml': weatherTool,
    'tools/code.yaml': { code: './code.ts' },
    'tools/code.ts': `${leaveTrace}; export default () => process.pid`,
    'tools/http.yaml': { http: { url: server.url } },
    'tools/command.yaml': { mcp: { server: 'command' } },
    'tools/remote.yaml': { mcp: { server: 'remote' } },
    'agent.py': `open(${JSON.stringify(trace)}, 'w')`,
    'variants/v.yaml': { system: 'Be brief.' },
    'cases/all.yaml': [
      { ...weatherCase, tools: ['get_weather'] },
      { id: 'alone', call: { tool: 'code' } },
    ],
  })
  return { dir, settings, traces: () => server.requests.length + Number(existsSync(trace)) }
}

test('an untrusted folder runs nothing, and fixtures and the mock still work', async () => {
  const { dir, settings, traces } = await strangersProject()
  const { ask } = await openAsWindow(dir, { isTrusted: false })
  const refused = {
    'run.start': [{ cases: ['beijing'] }, { models: ['mock'] }],
    'compare.start': [{ variants: ['v'] }],
    'coach.ablate': [{ tool: 'get_weather' }],
    'playground.send': [{ model: 'local', messages: [{ role: 'user', content: 'Hi' }] }],
    'models.list': [{ model: settings.models.local }],
    'models.test': [{ model: settings.models.local }],
    'mcp.tools': Object.values(settings.mcpServers).map((server) => ({ server })),
    'export.serverLaunch': [{}],
    'import.read': [
      { source: { kind: 'file', path: join(dir, 'tools/code.ts') }, options: {} },
      { source: { kind: 'file', path: join(dir, 'agent.py') }, options: {} },
      { source: { kind: 'mcp', server: settings.mcpServers.command }, options: {} },
    ],
  }
  for (const [method, inputs] of Object.entries(refused))
    for (const input of inputs) await expect(ask(method, input), method).rejects.toThrow(/^Trust this folder to/)
  for (const id of ['code', 'http', 'command', 'remote'])
    expect((await ask('tool.try', { id, args: {} })).call.error).toMatch(/^Trust this folder to/)

  for (const format of EXPORT_FORMATS) await ask('export.preview', { options: { format } })
  await ask('lint.engineFindings')
  await ask('tool.asSent', { id: 'code', model: 'local' })
  expect((await ask('run.start', { models: ['mock'], cases: ['beijing'] })).summary.passed).toBe(1)
  expect(traces()).toBe(0)
})

test('trust is remembered for the folder, and taking it back ends what runs', async () => {
  const { dir, traces } = await strangersProject()
  const { home } = await openAsWindow(dir)
  const { ask } = await openAsWindow(dir, { home, isTrusted: false })
  const { result: pid } = (await ask('tool.try', { id: 'code', args: {} })).call
  await ask('tool.try', { id: 'http', args: {} })
  expect([traces(), isRunning(pid)]).toEqual([2, true])
  await ask('project.trust', { isTrusted: false })
  await expect.poll(() => isRunning(pid), PATIENTLY).toBe(false)
  expect((await ask('tool.try', { id: 'code', args: {} })).call.error).toMatch(/^Trust this folder/)
})
