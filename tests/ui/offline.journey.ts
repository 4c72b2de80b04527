import { spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { connect, createServer } from 'node:net'
import { editor, expect, openInSidebar, quit, test } from '../support/app'
import { ROOT } from '../support/cli'
import { tempDir } from '../support/project'

// In this namespace every address is loopback's, so an attempt reaches nobody and is counted by the kernel.
const SET_UP =
  'ip link set lo up && ip route add local default dev lo && { ip -6 route add local default dev lo; exec "$@"; }'
const inNamespace = (command: string[], env = {}) =>
  spawnSync('unshare', [process.getuid?.() === 0 ? '-n' : '-rn', 'sh', '-c', SET_UP, 'sh', ...command], {
    cwd: ROOT,
    encoding: 'utf8',
    env: { ...process.env, ...env },
  })

/** Connections that were refused, and datagrams, such as name look-ups, that were sent. */
function attempts() {
  const lines = readFileSync('/proc/net/snmp', 'utf8')
    .split('\n')
    .map((line) => line.split(' '))
  const counter = (protocol: string, name: string) => {
    const [names, values] = lines.filter(([first]) => first === `${protocol}:`)
    return Number(values[names.indexOf(name)])
  }
  return counter('Tcp', 'AttemptFails') + counter('Udp', 'OutDatagrams')
}

test('the app attempts no connection that the user did not set up', async ({ launch }) => {
  if (!process.env.IN_NAMESPACE) {
    test.skip(
      !process.env.CI && inNamespace(['true']).status !== 0,
      'It needs a network namespace, from `unshare` and `ip`.',
    )
    const playwright = [process.execPath, 'node_modules/@playwright/test/cli.js']
    const again = [...playwright, 'test', 'offline', '--no-deps', '--output', tempDir()]
    const { stdout, stderr } = inNamespace(again, { IN_NAMESPACE: '1' })
    return expect(stdout + stderr).toContain('1 passed')
  }
  const { app, page } = await launch({
    env: { LANGSMITH_TRACING: 'true', LANGCHAIN_TRACING_V2: 'true', LANGSMITH_API_KEY: 'unused' },
  })
  await page.getByRole('button', { name: /Weather desk/ }).click()
  await page.getByRole('button', { name: 'Run all' }).click()
  await expect(page.getByRole('complementary')).toContainText('9 of 10 passed')
  await openInSidebar(page, 'calculator')
  await page.getByRole('radio', { name: 'JSON Schema' }).click()
  await expect(editor(page, 'JSON Schema')).toContainText('operator')
  await page.getByRole('tab', { name: 'Body' }).click()
  await expect(editor(page, 'Code')).toContainText('export default')
  await quit(app)
  expect(attempts()).toBe(0)

  // The count must be able to rise.
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address()
  await once(server.close(), 'close')
  await once(connect(port, '127.0.0.1'), 'error')
  expect(attempts()).toBe(1)
})
