import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { openDatabase } from '#main/history/database'
import { saveRecording } from '#main/history/recording'
import { diffRuns } from '#main/history/run-diff'
import { StoredRun } from '#main/history/stored-run'
import { prepareResume } from '#main/runs/resume'
import { runCases } from '#main/runs/run'
import { hideKeysOf } from '#shared/format/typed-keys'
import { runProject } from '../../support/engine'
import { tempProject, weatherTool } from '../../support/project'
import { startServer } from '../../support/server'
import { soundReply, weatherCase, WIRES } from '../../support/wires'

test.each([
  [{ reset: 'curl -H "Authorization: Bearer abcdefgh" x' }, { reset: 'curl -H "Authorization: Bearer [hidden]" x' }],
  [{ body: { toString: 1, list: [{ toString: 1 }, 'a'] } }],
  [
    { headers: { Authorization: 'Bearer abc', 'X-Team': 'a' } },
    { headers: { Authorization: 'Bearer [hidden]', 'X-Team': 'a' } },
  ],
  [
    { headers: { 'Ocp-Apim-Subscription-Key': 'two words', Cookie: 'a=b' } },
    { headers: { 'Ocp-Apim-Subscription-Key': '[hidden]', Cookie: '[hidden]' } },
  ],
  [
    { headers: { 'X-Own': 'sk-abcdefgh', 'X-Other': '0123456789abcdef0123' } },
    { headers: { 'X-Own': '[hidden]', 'X-Other': '[hidden]' } },
  ],
  [
    { url: 'https://me:pw@a.example/{{args.id}}?appid=abc&q=x' },
    { url: 'https://me:[hidden]@a.example/{{args.id}}?appid=[hidden]&q=x' },
  ],
  [
    { query: { apiKey: 123456789 }, body: { auth: { password: 'pw' } } },
    { query: { apiKey: '[hidden]' }, body: { auth: { password: '[hidden]' } } },
  ],
  [
    { env: { DB: 'postgres://me:pw@db/x', DB_PASS: 'pw' } },
    { env: { DB: 'postgres://me:[hidden]@db/x', DB_PASS: '[hidden]' } },
  ],
  [
    { args: ['--token', 'abc', '--api-key=abc', '-H', 'Authorization: Bearer abcdefgh'] },
    { args: ['--token', '[hidden]', '--api-key=[hidden]', '-H', 'Authorization: Bearer [hidden]'] },
  ],
  [{ headers: { Authorization: 'Bearer {{env.A}}', 'anthropic-beta': 'interleaved-thinking-2025-05-14' } }],
  [{ url: 'https://a.example/keys?key={{env.A}}', query: { sort_key: 'created_at', keyword: 'x', max_tokens: 5 } }],
])('%j is stored as %j', (settings, hidden = settings) => {
  expect(hideKeysOf(settings)).toEqual(hidden)
  expect(hideKeysOf(hidden)).toEqual(hidden)
})

async function projectWithKeys() {
  const model = await startServer(({ body, headers }) => ({ ...soundReply(WIRES[0], body), echo: headers['api-key'] }))
  const api = await startServer(({ headers }) => ({ echo: headers.authorization }))
  const { fixtures: _fixtures, ...tool } = weatherTool
  const dir = tempProject({
    'callsheet.yaml': {
      ...model.settings({ headers: { 'api-key': 'typed-model-1' }, extraBody: { auth: { api_key: 'typed-body-1' } } }),
      mcpServers: { notes: { command: 'notes', env: { NOTES_TOKEN: 'typed-mcp-1' } } },
    },
    'tools/get_weather.yaml': {
      ...tool,
      http: { url: `${api.url}/?key=typed-query-1`, headers: { Authorization: 'Bearer typed-http-1' } },
    },
    'cases/all.yaml': [weatherCase],
  })
  return { dir, model, api }
}

test('typed keys are sent, also on resuming, and are in no history, shard or recording', async () => {
  const { dir, model, api } = await projectWithKeys()
  const { workspace, record } = await runProject(dir, { maxRequests: 1 })
  const { request, resume } = prepareResume(workspace, record.id, { maxRequests: 9 })
  const resumed = await runCases(workspace, request, { signal: new AbortController().signal, resume })
  expect(resumed.summary.passed).toBe(1)
  expect(model.requests.at(-1).headers['api-key']).toBe('typed-model-1')
  expect(model.requests.at(-1).body.auth).toEqual({ api_key: 'typed-body-1' })
  expect(api.requests.at(-1)).toMatchObject({
    url: '/?key=typed-query-1',
    headers: { authorization: 'Bearer typed-http-1' },
  })

  const stored = new StoredRun(workspace.history, record.id)
  saveRecording(stored, workspace.project, dir, 'r.jsonl')
  expect((await runProject(dir, { replay: 'r.jsonl' })).trial.status).toBe('pass')
  const files = readdirSync(join(dir, '.callsheet')).flatMap((name) =>
    name.startsWith('history') ? `.callsheet/${name}` : [],
  )
  for (const file of ['r.jsonl', ...files])
    expect(readFileSync(join(dir, file), 'latin1').match(/typed-\w+-1/g)).toBeNull()

  // The request that the cap cut off was paid for.
  expect(await stored.statistics()).toMatchObject([{ requests: 3, usage: { input: 150, output: 30 } }])
})

test('a key that an older history holds is not shown', async () => {
  const { dir } = await projectWithKeys()
  await runProject(dir)
  const { workspace } = await runProject(dir)
  const database = openDatabase(dir)
  database.exec(`UPDATE runs SET snapshot = replace(snapshot, '[hidden]', 'old-key') WHERE id = 1`)
  database.close()
  expect((await diffRuns(workspace.history, { runId: 1 }, { runId: 2 })).changes).toEqual([])
})

test('a request that Stop cut off counts', async () => {
  const stop = new AbortController()
  const model = await startServer(({ body }, _response, index) => (index ? stop.abort() : soundReply(WIRES[0], body)))
  const dir = tempProject({
    'callsheet.yaml': model.settings(),
    'tools/get_weather.yaml': weatherTool,
    'cases/all.yaml': [weatherCase],
  })
  const { workspace, record } = await runProject(dir, {}, { signal: stop.signal })
  expect(await new StoredRun(workspace.history, record.id).statistics()).toMatchObject([
    { requests: 2, usage: { input: 50 } },
  ])
})
