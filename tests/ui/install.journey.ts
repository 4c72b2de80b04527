// These install from the npm registry that is set up, preferring what `npm ci` left in its cache.
import { _electron, chromium, expect, test, type Page } from '@playwright/test'
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { chmodSync, cpSync, existsSync, readdirSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { stripVTControlCharacters } from 'node:util'
import { answerDialogs, runCommand } from '../support/app'
import { ROOT } from '../support/cli'
import { read, tempDir, writeFiles } from '../support/project'
import { AGENT, RAIN_CASE, tempRepository } from '../support/repository'
import { findElectron } from '../support/runtimes.js'
import { withServedTools } from '../support/served'
import { PLAIN_TEMPLATE, tinyModel } from '../support/tiny-model'

test.skip(process.platform !== 'linux', 'They wrap Electron in a shell script, and make the Linux build.')
test.describe.configure({ timeout: 600_000 })

// As in a user's shell: no word from the npm that runs these tests, and none of where Electron is.
const USER_ENV = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(ELECTRON_|FORCE_COLOR|npm_(?!config_(registry|cache)$))/.test(name),
  ),
)
const QUICK = ['--prefer-offline', '--no-audit', '--no-fund']

const run = (cwd: string, command: string, ...args: string[]) =>
  execFileSync(command, args, { cwd, env: USER_ENV, encoding: 'utf8', stdio: 'pipe' })

/** The checkout's files as they stand, with nothing built or installed. */
function copyOfCheckout() {
  const dir = tempDir()
  const files = run(ROOT, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard').split('\0')
  for (const file of files.filter((path) => path && existsSync(join(ROOT, path))))
    cpSync(join(ROOT, file), join(dir, file))
  return dir
}

/** Starts a command that stays, and hands `use` what it has printed once that holds `sign`. */
async function whileRunning([command, ...args]: string[], cwd: string, env: object, sign: RegExp, use) {
  const child = spawn(command, args, { cwd, env: { ...USER_ENV, CALLSHEET_HOME: tempDir(), ...env }, detached: true })
  const closed = once(child, 'close')
  let output = ''
  try {
    await new Promise((resolve, reject) => {
      for (const stream of [child.stdout, child.stderr])
        stream.on('data', (chunk) => sign.test((output += chunk)) && resolve(0))
      closed.then(() => reject(new Error(`It ended early:\n${output}`)), reject)
    })
    await use(sign.exec(output)![0], output)
  } finally {
    if (child.exitCode === null) process.kill(-child.pid!, 'SIGKILL')
    await closed
  }
}

/** A folder whose `electron` is this script, for ELECTRON_OVERRIDE_DIST_PATH. */
function electronThat(script: string) {
  const dir = writeFiles(tempDir(), { electron: `#!/bin/sh\n${script}\n` })
  chmodSync(join(dir, 'electron'), 0o755)
  return dir
}

async function runInWindow(page: Page) {
  await page.getByRole('button', { name: 'Run all' }).click()
  await expect(page.getByRole('complementary')).toContainText('8 of 8 passed', { timeout: 60_000 })
}

/** A project with a tool that is linked to its source, and a GGUF model that calls it. llama.cpp runs that in milliseconds. */
function linkedOnLocalModel(callsheet: string, { isLarge = false } = {}) {
  const reply = '<tool_call>{"name": "get_outlook", "arguments": {"city": "Paris"}}</tool_call>'
  // It says its one word unless the prompt ends with it, so it falls silent after the tool's result.
  const template = `${PLAIN_TEMPLATE}{% if messages[-1].role == 'tool' %}${reply}{% endif %}`
  const file = tinyModel({ reply, template, isLarge })
  const models = { tiny: { provider: 'local', model: file } }
  const dir = tempRepository({ ...AGENT, 'desk/callsheet.yaml': { version: 1, models } })
  run(dir, callsheet, 'import', 'desk', '--from', 'src/tools.ts')
  const expected = { calls: [{ tool: 'get_outlook', result: 'Rain in Paris' }] }
  writeFiles(dir, { 'desk/cases/all.yaml': [{ ...RAIN_CASE, expect: expected }] })
  expect(readdirSync(join(dir, 'desk/links'))).toHaveLength(1)
  return { dir: join(dir, 'desk'), file }
}

async function useInstalled(callsheet: string) {
  expect(run(linkedOnLocalModel(callsheet).dir, callsheet, 'run', '--model', 'tiny')).toContain(
    'tiny (小 model): 1 of 1 case passed',
  )

  const cwd = tempDir()
  run(cwd, callsheet, 'init', 'sums', '--example', 'math-assistant')
  const { summary, trials } = JSON.parse(run(cwd, callsheet, 'run', 'sums', '--json'))
  expect(summary.passed).toBe(summary.trials)
  expect(trials.flatMap(({ calls }) => calls).some(({ result }) => result !== null)).toBe(true)
  run(cwd, callsheet, 'export', 'sums', '--format', 'ts', '--out', 'exported')
  expect(read(cwd, 'exported/index.ts')).toContain('export const tools')

  const env = { ELECTRON_OVERRIDE_DIST_PATH: electronThat(`exec "${findElectron()}" "$@" --remote-debugging-port=0`) }
  await whileRunning([callsheet, 'open', 'sums'], cwd, env, /ws:\/\/127\.0\.0\.1\S+(?=\n)/, async (address) => {
    const browser = await chromium.connectOverCDP(address)
    const [context] = browser.contexts()
    const page = context.pages()[0] ?? (await context.waitForEvent('page'))
    await page.getByRole('button', { name: 'Trust this folder' }).click()
    await runInWindow(page)
    await browser.close()
  })
}

test('from the tarball, installed globally, it starts a project, runs it, exports it and opens the window', async () => {
  const dir = tempDir()
  // Without its scripts, so that the build under test is packed.
  const tarball = run(ROOT, 'npm', 'pack', '--silent', '--ignore-scripts', '--pack-destination', dir).trim()
  run(dir, 'npm', 'install', '--global', '--prefix', dir, ...QUICK, `./${tarball}`)
  expect(read(dir, 'lib/node_modules/callsheet/schemas/tool.schema.json')).toContain('Callsheet tool')
  await useInstalled(join(dir, 'bin/callsheet'))
})

test('from the tarball, a project uses the library and the matcher, with their types', async () => {
  const dir = writeFiles(tempDir(), {
    'package.json': '{ "type": "module" }',
    'agent.test.ts': `
      import { openProject, type RunDocument } from 'callsheet'
      import 'callsheet/vitest'
      import { expect, test } from 'vitest'

      test('the cases pass', { timeout: 60_000 }, async () => {
        const project = await openProject('sums')
        const { outcome, trials }: RunDocument = await project.run({ models: ['mock'] })
        expect([outcome, trials.some(({ calls }) => calls[0]?.result)]).toEqual(['passed', true])
        // @ts-expect-error There is no such option.
        await expect(project.run({ model: 'mock' })).rejects.toThrow('Unknown key')
        await project.close()
      })
      test('the agent calls nothing', () => {
        const messages = [{ role: 'assistant', content: 'Hello.' }]
        expect(messages).toMatchCalls({ calls: [] })
        expect(() => expect(messages).toMatchCalls({ calls: [{ tool: 'add' }] })).toThrow('no-call')
      })`,
  })
  const tarball = run(ROOT, 'npm', 'pack', '--silent', '--ignore-scripts', '--pack-destination', dir).trim()
  const { vitest } = JSON.parse(read(ROOT, 'package.json')).devDependencies
  run(dir, 'npm', 'install', '--omit=peer', ...QUICK, `./${tarball}`, `vitest@${vitest}`, 'vite')
  run(dir, 'node_modules/.bin/callsheet', 'init', 'sums', '--example', 'math-assistant')
  expect(stripVTControlCharacters(run(dir, 'node_modules/.bin/vitest', 'run'))).toMatch(/Tests +2 passed/)
  const strictly = ['--noEmit', '--strict', '--skipLibCheck', '--module', 'nodenext', 'agent.test.ts']
  expect(run(dir, join(ROOT, 'node_modules/.bin/tsc'), ...strictly)).toBe('')
})

test('from a git URL it builds itself, and does the same', async () => {
  const repository = copyOfCheckout()
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid']
  for (const args of [['init'], ['add', '.'], [...identity, 'commit', '-m', 'Test']]) run(repository, 'git', ...args)
  const dir = writeFiles(tempDir(), { 'package.json': '{}' })
  run(dir, 'npm', 'install', ...QUICK, `git+${pathToFileURL(repository)}`)
  await useInstalled(join(dir, 'node_modules/.bin/callsheet'))
})

const OPEN = [process.execPath, join(ROOT, 'bin/callsheet.js'), 'open']

for (const { obstacle, command, env } of [
  {
    obstacle: 'There is no display',
    command: ['npm', 'start', '--silent'],
    env: () => ({ DISPLAY: '', WAYLAND_DISPLAY: '' }),
  },
  {
    obstacle: 'Electron’s binary is not installed and could not be fetched',
    command: OPEN,
    env: () => ({ ELECTRON_OVERRIDE_DIST_PATH: tempDir() }),
  },
  {
    obstacle: 'Electron could not start',
    command: OPEN,
    env: () => ({ ELECTRON_OVERRIDE_DIST_PATH: electronThat('exit 127') }),
  },
]) {
  test(`“${obstacle}” is said in one line, and the browser is served`, async () => {
    // `npm start` builds, which must not happen under the other tests' feet.
    const cwd = copyOfCheckout()
    symlinkSync(join(ROOT, 'node_modules'), join(cwd, 'node_modules'))
    await whileRunning(command, cwd, env(), /http:\/\/127\.0\.0\.1\S+(?=\n)/, async (url, output) => {
      expect(output).toBe(`${obstacle}, so Callsheet is served to a browser instead.\nCallsheet is at ${url}\n`)
      expect(await (await fetch(url)).text()).toContain('<div id="root">')
    })
  })
}

test('the unpacked Linux build runs code, serves it over MCP, and runs a large local model on a linked tool', async () => {
  const output = tempDir()
  const settings = [`-c.electronDist=${dirname(findElectron())}`, `-c.directories.output=${output}`]
  execFileSync(join(ROOT, 'node_modules/.bin/electron-builder'), ['--linux', 'dir', ...settings], {
    cwd: ROOT,
    env: { ...USER_ENV, NO_UPDATE_NOTIFIER: '1' },
  })
  const app = await _electron.launch({
    executablePath: join(output, 'linux-unpacked/callsheet'),
    args: process.getuid?.() === 0 ? ['--no-sandbox'] : [],
    cwd: output,
    // With no PATH, it cannot lean on an installed Node.
    env: { ...USER_ENV, PATH: '', CALLSHEET_HOME: tempDir() },
  })
  try {
    expect(await app.evaluate((electron) => electron.app.isPackaged)).toBe(true)
    const page = await app.firstWindow()
    await page.getByRole('button', { name: /Math assistant/ }).click()
    await runInWindow(page)
    await page.getByRole('button', { name: /^Try it/ }).click()
    const form = page.getByRole('form', { name: 'Try it' })
    await form.getByRole('textbox').fill('1200 and 34')
    await form.getByRole('button', { name: 'Call' }).click()
    await expect(form.getByRole('status')).toContainText('1234')

    await runCommand(page, 'Serve the tools over MCP')
    await withServedTools(app, page, async (client) => {
      const { content } = await client.callTool({ name: 'multiply', arguments: { a: 6, b: 7 } })
      expect(content).toEqual([{ type: 'text', text: '42' }])
    })

    await page.keyboard.press('Escape')
    const { dir, file } = linkedOnLocalModel(join(ROOT, 'bin/callsheet.js'), { isLarge: true })
    await answerDialogs(app, dir)
    await runCommand(page, 'Open folder')
    await page.getByRole('button', { name: 'Trust this folder' }).click()
    await answerDialogs(app, file)
    await page.getByRole('button', { name: 'Use a real model on this machine' }).click()
    await page.getByRole('button', { name: 'Choose…' }).click()
    await expect(page.getByRole('button', { name: 'Model: tiny' })).toBeVisible()
    await page.getByRole('button', { name: 'Run all' }).click()
    await expect(page.getByRole('complementary')).toContainText('1 of 1 passed', { timeout: 60_000 })
  } finally {
    await app.close()
  }
})
