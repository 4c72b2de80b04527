// Runs the journeys on whatever this machine has, and says what it had to skip.
import { spawnSync } from 'node:child_process'
import { findChromium, findElectron, hasDisplay, onPath } from '../support/runtimes.js'

const needsXvfb = !hasDisplay() && onPath('xvfb-run')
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
  const playwright = [process.execPath, 'node_modules/@playwright/test/cli.js', 'test', ...process.argv.slice(2)]
  const filter = missing.flatMap(({ tag }) => ['--grep-invert', tag])
  const [command, ...args] = [
    ...(needsXvfb ? ['xvfb-run', '-a', '-s', '-screen 0 1600x1000x24'] : []),
    ...playwright,
    ...filter,
  ]
  process.exit(spawnSync(command, args, { stdio: 'inherit' }).status ?? 1)
}
