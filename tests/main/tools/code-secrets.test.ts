import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { openTools } from '../../support/bodies'
import { cli } from '../../support/cli'
import { lacksPython, PYTHON } from '../../support/needs'
import { tempProject } from '../../support/project'
import { chatReply, startServer } from '../../support/server'

const codeWith = (env: string, body: string) =>
  openTools({ '.env': env, 'tools/t.yaml': { code: './t.ts' }, 'tools/t.ts': `export default () => { ${body} }` })

test('what an error carries from .env reaches no model, report, history or recording', async () => {
  const endpoint = await startServer(({ body }) => chatReply(body.messages.length > 1 ? 'Sorry.' : [['t', {}]]))
  const dir = tempProject({
    'callsheet.yaml': { version: 1, models: { m: { model: 'm', baseUrl: endpoint.url } }, defaults: { model: 'm' } },
    '.env': 'DATABASE_URL=postgres://app:hunter2pw@db/shop\nDB_PASS=sunshine\nSECRET_KEY_BASE=f00dfeed51ab',
    'tools/t.yaml': { code: './t.ts' },
    'tools/t.ts': `const { DATABASE_URL, DB_PASS, SECRET_KEY_BASE } = process.env
      export default () => { throw new Error([DATABASE_URL, new URL(DATABASE_URL).password, DB_PASS, SECRET_KEY_BASE].join(' ')) }`,
    'cases/all.yaml': [{ id: 'a', input: 'Hi', expect: { calls: [{ tool: 't' }] } }],
  })
  const { stdout } = await cli(['run', dir, '--junit', join(dir, 'r.xml'), '--record'])
  const files = readdirSync(dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && entry.name !== '.env')
    .map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'latin1'))
  expect(endpoint.requests[1].text).toContain('[DATABASE_URL] [DATABASE_URL] [DB_PASS] [SECRET_KEY_BASE]')
  expect([stdout, ...files, endpoint.requests[1].text].join()).not.toMatch(/hunter2pw|sunshine|f00dfeed51ab/)
})

test.each([
  ['CONN=Server=db;User=sa;Password=p4ss!word;', 'process.env.CONN.split(";")[2]', 'Password=[CONN]'],
  ['CACHE=redis://:p%40ss9@db', 'decodeURIComponent(new URL(process.env.CACHE).password)', '[CACHE]'],
  ['HOOK=https://chat.example/T1/a8B3kd92Lx0PqW77', 'process.env.HOOK.slice(20)', '/T1/[HOOK]'],
  ['BILLING=sk_live_a1B2c3D4e5F6', 'process.env.BILLING', '[BILLING]'],
  ['AUTH_HEADER=Bearer a8B3kd92Lx0PqW77', 'process.env.AUTH_HEADER.slice(7)', '[AUTH_HEADER]'],
  ['DB=mysql://u:pa/ss@db/x', 'process.env.DB', '[DB]'],
  ['SMTP_PWD=密码很长', 'process.env.SMTP_PWD', '[SMTP_PWD]'],
  ['DB_PASS=tiger', '"tigers: " + process.env["DB_" + "PASS"]', 'tigers: [DB_PASS]'],
  ['DB_PASS=sunshine', 'require("fs").readFileSync(".env", "utf8")', 'DB_PASS=[DB_PASS]'],
])('%s is masked in a result and a log', async (env, expression, masked) => {
  const { result, logs } = await codeWith(env, `const text = ${expression}; console.log(text); return [text]`).call('t')
  expect([result, logs]).toEqual([[masked], `${masked}\n`])
})

test('an error loses a doubtful value under any name, and the password of any URL', async () => {
  const { call } = codeWith('LOGIN=Tr0ub4dor&3', 'throw new Error(process.env.LOGIN + " mysql://a:b@db/x")')
  expect((await call('t')).error).toBe('[LOGIN] mysql://a:[password]@db/x')
})

test('values that the tool never read, or that are plainly no secrets, leave its result alone', async () => {
  const read = {
    POSTGRES_PASSWORD: 'postgres',
    SORT_KEY: 'created_at',
    TENANT_ID: '3f2b8c1e-9d4a-4e7b-8a21-5c6d7e8f9a0b',
    WAREHOUSE: 'WH-2024-EAST',
    MAX_TOKENS: '4096',
    DOCS: 'https://example.com/docs/v1',
  }
  const unread = { ADMIN_PASSWORD: 'warehouse', REPORT_KEY: 'order-20240101' }
  const all = { ...read, ...unread }
  const expressions = [
    ...Object.keys(read).map((name) => `process.env.${name}`),
    ...Object.values(unread).map((text) => `'${text}'`),
  ]
  const { call } = codeWith(
    Object.entries(all)
      .map((pair) => pair.join('='))
      .join('\n'),
    `return [${expressions}]`,
  )
  expect((await call('t')).result).toEqual(Object.values(all))
})

test('code that takes the whole environment keeps a word that some other password happens to be', async () => {
  const { call } = codeWith('ADMIN_PASSWORD=shipped', 'const env = process.env; return env.STATUS ?? "shipped"')
  expect((await call('t')).result).toBe('shipped')
})

test.skipIf(lacksPython())('Python’s errors and logs are masked too, also by the .env beside the module', async () => {
  const { call } = openTools({
    'callsheet.yaml': { version: 1, python: PYTHON },
    '.env': 'DB_PASS=sunshine',
    'app/.env': 'MAIL_TOKEN=t0ken-of-the-app',
    'tools/t.yaml': { code: '../app/t.py#run' },
    'app/t.py': `import os\ndef run():\n  print(open("app/.env").read())\n  raise ValueError(os.environ["DB_PASS"])`,
  })
  expect(await call('t')).toEqual({ error: '[DB_PASS]', logs: expect.stringMatching(/^MAIL_TOKEN=\[MAIL_TOKEN\]\n/) })
})
