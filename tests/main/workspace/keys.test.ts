import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, expect, test, vi } from 'vitest'
import { Secrets } from '#main/system/secrets'
import { EXPORT_FORMATS } from '#shared/api/export-formats'
import { REPORT_FORMAT_IDS } from '#shared/history/report-formats'
import { cli } from '../../support/cli'
import { tempDir, tempProject, writeFiles } from '../../support/project'
import { chatReply, startServer } from '../../support/server'
import { openAsWindow } from '../../support/window'

const MODEL_KEY = 'sk-model-0123456789'
const TOOL_KEY = 'sk-tool-9876543210'
const ANY_KEY = new RegExp(`${MODEL_KEY}|${TOOL_KEY}`)
afterEach(() => vi.unstubAllEnvs())

/** Stands in for the system's store, which a test machine lacks. */
const flip = (data: Buffer) => Buffer.from(data.map((byte) => ~byte))
const cipher = { encrypt: (text: string) => flip(Buffer.from(text)), decrypt: (data: Buffer) => flip(data).toString() }

function filesWithAKey(...dirs: string[]) {
  const files = dirs
    .flatMap((dir) => readdirSync(dir, { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile())
  return files
    .filter(({ parentPath, name }) => ANY_KEY.test(readFileSync(join(parentPath, name), 'latin1')))
    .map(({ name }) => name)
}

/** Every server and body here hands back the keys that it was given. */
async function leakyProject() {
  const elsewhere = await startServer(() => chatReply('Hello.'))
  const service = await startServer(({ headers }) => ({ [`${headers['x-key']}`]: headers['x-key'] }))
  const endpoint = await startServer(({ url, headers, body }, response) => {
    if (url.startsWith('/moved')) return response.writeHead(307, { location: `${elsewhere.url}/?k=${MODEL_KEY}` }).end()
    if (url.startsWith('/refusing')) return response.writeHead(401).end(`Bad key: ${headers.authorization}`)
    return body.messages.length > 1
      ? chatReply(`You sent ${headers.authorization}`)
      : chatReply([
          ['search', {}],
          ['dump', {}],
        ])
  })
  const at = (path: string) => ({ model: 'm', baseUrl: endpoint.url + path, apiKeyEnv: 'LLM_PASS' })
  const models = {
    own: at('/v1'),
    moved: at('/moved'),
    refusing: at('/refusing'),
    keyless: { model: 'm', baseUrl: elsewhere.url },
  }
  const dir = tempProject({
    'callsheet.yaml': { version: 1, models, defaults: { model: 'own' } },
    'tools/search.yaml': {
      http: { url: service.url, query: { k: '{{env.SEARCH}}' }, headers: { 'x-key': '{{env.SEARCH}}' } },
    },
    'tools/dump.yaml': { code: './dump.ts' },
    'tools/dump.ts': `export default () => {
      const keys = Object.values(process.env).filter((value) => value.startsWith('sk-model'))
      console.log(keys)
      throw new Error('Failed with ' + keys + process.env.LLM_PASS)
    }`,
    'cases/all.yaml': [{ id: 'a', input: 'Hi', expect: { answer: 'Something else' } }],
  })
  const expectEachKeyOnlyAtHome = () => {
    expect(endpoint.requests.map(({ headers }) => headers.authorization)).toEqual(
      endpoint.requests.map(() => `Bearer ${MODEL_KEY}`),
    )
    expect(endpoint.requests.map(({ text }) => text).join()).toContain('Failed with [LLM_PASS][LLM_PASS]')
    expect(endpoint.requests.map(({ text }) => text).join()).not.toMatch(ANY_KEY)
    expect(service.requests[0].headers['x-key']).toBe(TOOL_KEY)
    expect(JSON.stringify(service.requests)).not.toContain(MODEL_KEY)
    expect(elsewhere.requests).toHaveLength(1)
    expect(JSON.stringify(elsewhere.requests)).not.toMatch(ANY_KEY)
  }
  return { dir, models, expectEachKeyOnlyAtHome }
}

test('a typed key appears nowhere but in the request to its own endpoint', async () => {
  const { dir, models, expectEachKeyOnlyAtHome } = await leakyProject()
  const { ask, heard, home } = await openAsWindow(dir, { cipher })
  await ask('secrets.set', { name: 'LLM_PASS', value: MODEL_KEY })
  await ask('secrets.set', { name: 'SEARCH', value: TOOL_KEY })
  await ask('secrets.state', { names: ['LLM_PASS', 'SEARCH'] })
  for (const id of ['dump', 'search']) await ask('tool.try', { id, args: {} })
  for (const model of Object.keys(models)) {
    const { id: runId } = await ask('run.start', { models: [model] })
    await ask('trials.ofCase', { runId, case: 'a' })
    await ask('trials.exchanges', { runId, key: { case: 'a', variant: 'base', model, repeat: 0 } })
    for (const format of REPORT_FORMAT_IDS) await ask('history.report', { runId, format })
    if (model === 'own') await ask('history.record', { runId })
  }
  await ask('playground.send', { model: 'own', messages: [{ role: 'user', content: 'Hi' }] })
  await ask('models.test', { model: models.refusing })
  await expect(ask('models.list', { model: models.moved })).rejects.toThrow('?k=[LLM_PASS]')
  for (const format of EXPORT_FORMATS)
    await ask('export.save', { options: { format, agent: format === 'ts' }, out: `out/${format}` })

  expect(JSON.stringify(heard)).toContain('Bad key: Bearer [LLM_PASS]')
  expect(JSON.stringify(heard)).not.toMatch(ANY_KEY)
  expect(filesWithAKey(dir, home)).toEqual([])
  expectEachKeyOnlyAtHome()
})

test('so does a key from the environment or .env, on the command line', async () => {
  const { dir, expectEachKeyOnlyAtHome } = await leakyProject()
  writeFiles(dir, { '.env': `SEARCH=${TOOL_KEY}` })
  const env = { LLM_PASS: MODEL_KEY, OPENAI_API_KEY: `inherited-${MODEL_KEY}` }
  const reports = ['--junit', join(dir, 'r.xml'), '--markdown', join(dir, 'r.md'), '--record']
  const outputs = [
    await cli(['run', dir, '--model', 'own', 'keyless', '--json', ...reports], env),
    await cli(['run', dir, '--model', 'refusing'], env),
  ]
  const printed = outputs.flatMap(({ stdout, stderr }) => [stdout, stderr]).join()
  expect(printed).toContain('Bad key: Bearer [LLM_PASS]')
  expect(printed).not.toMatch(ANY_KEY)
  expect(filesWithAKey(dir)).toEqual(['.env'])
  expectEachKeyOnlyAtHome()
})

test('a typed key belongs to one project, yields to .env and the environment, and can be forgotten', async () => {
  const [dir, home] = [tempProject(), tempDir()]
  const sourceAfterRestart = async (project = dir, sealing = cipher) =>
    (await (await openAsWindow(project, { home, cipher: sealing })).ask('secrets.state', { names: ['A_KEY'] })).sources
      .A_KEY
  const { ask } = await openAsWindow(dir, { home, cipher })
  await ask('secrets.set', { name: 'A_KEY', value: MODEL_KEY })
  expect(await sourceAfterRestart()).toBe('typed')
  expect(await sourceAfterRestart(tempProject())).toBeNull()
  expect(await sourceAfterRestart(dir, { ...cipher, decrypt: () => expect.fail('Sealed by another user.') })).toBeNull()
  writeFiles(dir, { '.env': 'A_KEY=1' })
  expect(await sourceAfterRestart()).toBe('.env')
  vi.stubEnv('A_KEY', '2')
  expect(await sourceAfterRestart()).toBe('environment')
  vi.stubEnv('A_KEY', '')
  writeFiles(dir, { '.env': '' })
  await ask('secrets.set', { name: 'A_KEY', value: null })
  expect(await sourceAfterRestart()).toBeNull()
})

test.each([
  ['a line of spaces', 'OTHER=1\n   \nA_KEY=value\n'],
  ['a byte-order mark and CRLF', '\uFEFFA_KEY=value\r\nOTHER=1\r\n'],
  ['CR alone', 'OTHER=1\rA_KEY=value\r'],
  ['export, quotes and a comment', 'export A_KEY = "value" # 密钥'],
])('a .env with %s gives its value', (_, text) => {
  expect(new Secrets(tempProject({ '.env': text })).get('A_KEY')).toBe('value')
})

test('without a key store, a typed key stays in memory', async () => {
  const { ask, home } = await openAsWindow(tempProject())
  await ask('secrets.set', { name: 'A_KEY', value: MODEL_KEY })
  expect(await ask('secrets.state', { names: ['A_KEY'] })).toEqual({ sources: { A_KEY: 'typed' }, isPersistent: false })
  expect(readdirSync(home)).toEqual(['preferences.json'])
})
