import { readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { listedServers } from '#main/import/mcp-config'
import { mapStrings } from '#shared/json'
import { cli } from '../../support/cli'
import { openWorkspace } from '../../support/engine'
import { startEverything } from '../../support/mcp'
import { read, tempDir, tempProject, writeFiles } from '../../support/project'

test('every key gives way to a variable that holds it, and all else stays as written', () => {
  const plain = {
    command: 'npx',
    args: [
      '-y',
      '@modelcontextprotocol/server-filesystem@2026.8.31',
      '/tmp/a1b2c3d4e5f6a7b8c9',
      '--max-tokens',
      '500',
      '--path',
      'notes',
    ],
    env: {
      LOG_LEVEL: 'debug',
      BASE_URL: 'http://localhost:3000/v1',
      GOOGLE_CREDENTIALS: '/home/a/key.json',
      AUTHOR: 'Li',
    },
  }
  const mcpServers = {
    plain,
    one: { command: 'a', env: { API_KEY: 'hush1', DB: 'postgres://app:hush2@db/x', X: 'hush3456789abcdefghij' } },
    天气: { command: 'b', env: { API_KEY: 'hush4', HEADERS: '{"Authorization": "Bearer hush5"}' } },
    地图: {
      command: 'c',
      args: [
        '--api-key',
        'hush6',
        '--token=hush7',
        '-e',
        'DB_PASS=hush8',
        'Authorization:Bearer hush9',
        'sk-hush-hush-hush-hush',
      ],
      env: { API_KEY: 'hush10' },
    },
    web: {
      url: 'https://a1b2c3d4e5f6a7b8c9.example.com/s/hush0123456789abcdef/mcp?v=2&key=hush11',
      headers: { Authorization: 'Bearer hush12' },
    },
  }
  const workspace = openWorkspace(tempProject())
  const { servers, bad, notes } = listedServers(workspace, {
    kind: 'text',
    text: '```json\n' + JSON.stringify({ mcpServers }) + '\n```',
  })!
  const saved = Object.fromEntries(servers.map(({ name, settings }) => [name, settings]))
  expect(JSON.stringify([saved, notes])).not.toContain('hush')
  expect(mapStrings(saved, (text) => workspace.secrets.fill(text))).toEqual(mcpServers)
  expect([bad, saved.plain, saved.web!.headers]).toEqual([
    [],
    plain,
    { Authorization: 'Bearer {{env.WEB_AUTHORIZATION}}' },
  ])
  expect(saved.web!.url).toContain('a1b2c3d4e5f6a7b8c9.example.com')
  expect(notes).toEqual([expect.stringContaining('`ONE_API_KEY`')])
})

test('VS Code’s file is read with its comments and placeholders, and its servers run in its folder', () => {
  const [workspace, root] = [openWorkspace(tempProject()), tempDir()]
  const text = `{ "servers": {
    // the front desk
    "desk": { "type": "stdio", "command": "node", "args": ["server.mjs"], "env": { "A": "\${env:A}", "KEY": "\${input:desk-key}", "PORT": 80 } },
    "off": { "command": "x", "disabled": true },
    "odd": {},
  } }`
  const path = join(writeFiles(root, { '.vscode/mcp.json': text }), '.vscode/mcp.json')
  const { servers, bad } = listedServers(workspace, { kind: 'file', path })!
  const env = { A: '{{env.A}}', KEY: '{{env.DESK_KEY}}', PORT: '80' }
  expect(servers).toEqual([
    { name: 'desk', settings: { command: 'node', args: ['server.mjs'], env, cwd: expect.any(String) } },
  ])
  expect(join(workspace.dir, servers[0]!.settings.cwd!)).toBe(root)
  expect(bad).toEqual([
    { where: 'off', message: 'It is turned off.' },
    { where: 'odd', message: expect.stringContaining('`command` or `url`') },
  ])
  expect(
    listedServers(workspace, { kind: 'text', text: '[{"name":"t","parameters":{"properties":{"servers":{}}}}]' }),
  ).toBeUndefined()
})

test('import reads each server with its key, saves none of the keys, and goes on past a server that fails', async () => {
  const { url, headers } = await startEverything()
  const mcpServers = {
    'Front Desk': { url, headers: { Authorization: 'Bearer hush-0123456789' } },
    gone: { command: './no-such-server' },
  }
  const [dir, config] = [
    tempProject(),
    writeFiles(tempDir(), { 'claude_desktop_config.json': JSON.stringify({ mcpServers }) }),
  ]
  const { code, stdout, stderr } = await cli(['import', dir, '--from', join(config, 'claude_desktop_config.json')])
  expect([code, stderr]).toEqual([2, expect.stringContaining('gone: Cannot connect')])
  expect(stdout).toContain('Set `FRONT_DESK_AUTHORIZATION`')
  expect(headers[0]!.authorization).toBe('Bearer hush-0123456789')
  expect(read(dir, 'tools/echo.yaml')).toContain('server: Front Desk')
  const files = readdirSync(dir, { recursive: true, encoding: 'utf8' }).filter((path) =>
    statSync(join(dir, path)).isFile(),
  )
  expect(files.filter((path) => read(dir, path).includes('hush'))).toEqual([])
})
