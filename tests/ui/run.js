// Runs the journeys on whatever this machine has, and says what it had to skip.
import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { findChromium, findElectron, hasDisplay, onPath } from '../support/runtimes.js'

const WORKERS = 2

const needsXvfb = !hasDisplay() && onPath('Xvfb')
const hasWindow = findElectron() && (hasDisplay() || needsXvfb)
const missing = [
  !hasWindow && { tag: '^(?!.*@browser)', reason: 'the desktop journeys: they need Electron’s binary and a display' },
  !findChromium() && { tag: '@browser', reason: 'the browser journeys: they need Chromium or Chrome' },
].filter(Boolean)

for (const { reason } of missing) console.warn(`Skipped ${reason}.`)
if (missing.length > 0 && process.env.CI) {
  console.error('CI must not skip them.')
  process.exit(1)
}
if (missing.length < 2) {
  const args = [...process.argv.slice(2), ...missing.flatMap(({ tag }) => ['--grep-invert', tag])]
  if (needsXvfb) process.env.TEST_DISPLAYS = (await Promise.all(Array.from({ length: WORKERS }, startDisplay))).join()
  // The journey that goes first would otherwise run whatever was chosen.
  const playwright = [
    'node_modules/@playwright/test/cli.js',
    'test',
    ...args,
    ...(args.length > 0 ? ['--no-deps'] : []),
  ]
  process.exit(spawnSync(process.execPath, playwright, { stdio: 'inherit' }).status ?? 1)
}

/** Xvfb takes a free number, and prints it once it is ready. */
async function startDisplay() {
  const xvfb = spawn('Xvfb', ['-displayfd', '1', '-screen', '0', '1600x1000x24', '-nolisten', 'tcp', '-noreset'], {
    stdio: ['ignore', 'pipe', 'ignore'],
  })
  process.on('exit', () => xvfb.kill())
  const [number] = await Promise.race([once(xvfb.stdout, 'data'), once(xvfb.stdout, 'end')])
  if (!number) throw new Error('Xvfb could not start.')
  return `:${Number(number)}`
}
