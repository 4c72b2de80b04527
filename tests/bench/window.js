import { _electron } from '@playwright/test'
import { build } from 'esbuild'
import { cpSync, realpathSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { findElectron, hasDisplay } from '../support/runtimes.js'
import { startEndpoint } from './endpoint.js'
import { TOOLS } from './job.js'
import { pathOf, printTarget } from './measure.js'
import { inScratch, projectFiles } from './projects.js'

const ROOT = pathOf('../..')
const SAMPLES = 100

function launch(args, home) {
  if (!findElectron() || !hasDisplay())
    throw new Error('This row needs Electron’s binary and a display. Try `xvfb-run`.')
  const asRoot = process.getuid?.() === 0 ? ['--no-sandbox'] : []
  return _electron.launch({
    executablePath: findElectron(),
    args: [...args, ...asRoot],
    env: { ...process.env, CALLSHEET_HOME: home },
  })
}

function quantile(values, share) {
  return values.toSorted((left, right) => left - right)[Math.min(values.length - 1, Math.floor(values.length * share))]
}

/** From starting the process until a typed character shows in Monaco. */
async function secondsToType(args, home) {
  const started = performance.now()
  const app = await launch(args, home)
  const page = await app.firstWindow()
  const focus = () =>
    document.querySelector('.monaco-editor textarea')?.focus() ?? document.activeElement?.matches('textarea')
  await page.waitForFunction(focus)
  await page.keyboard.press('#')
  await page.waitForFunction(() => document.querySelector('.view-lines').textContent.includes('#'))
  const seconds = (performance.now() - started) / 1000
  await page.keyboard.press('Backspace')
  await app.close()
  return seconds
}

async function compareLaunches(dir, rounds) {
  const bare = join(dir, 'bare')
  cpSync(pathOf('bare/window'), bare, { recursive: true })
  cpSync(join(ROOT, 'examples/weather-calculator'), join(dir, 'project'), { recursive: true })
  await build({
    entryPoints: [pathOf('bare/window/page.js')],
    outdir: bare,
    bundle: true,
    minify: true,
    loader: { '.ttf': 'file' },
    logLevel: 'error',
  })
  const contenders = {
    'an empty window with Monaco': [join(bare, 'main.cjs')],
    Callsheet: [ROOT, `--project=${join(dir, 'project')}`],
  }
  const samples = Object.values(contenders).map(() => [])
  // The first launch of each fills its caches, and is not counted.
  for (let round = 0; round <= rounds; round++)
    for (const [index, args] of Object.values(contenders).entries())
      samples[index].push(await secondsToType(args, join(dir, `home-${index}`)))
  const medians = samples.map((seconds) => quantile(seconds.slice(1), 0.5))
  Object.keys(contenders).forEach((name, index) =>
    console.log(`  ${name.padEnd(34)}${medians[index].toFixed(2).padStart(12)} s`),
  )
  printTarget('Callsheet to the empty window', medians[1] / medians[0], 1.5)
}

function largeProject(url) {
  const files = projectFiles(url, 10_000)
  for (let index = TOOLS.length; index < 500; index++)
    files[`tools/other_${index}.yaml`] = { ...TOOLS[index % TOOLS.length], name: `other_${index}` }
  for (const testCase of files['cases/all.yaml']) testCase.tools = TOOLS.map(({ name }) => name)
  return files
}

/** In the page: times each input, from the moment it happened until the frame that answers it is done. */
function recordLatencies() {
  window.latencies = []
  const record = ({ timeStamp }) =>
    requestAnimationFrame(() => {
      const { port1, port2 } = new MessageChannel()
      port1.onmessage = () => window.latencies.push(performance.now() - timeStamp)
      port2.postMessage(null)
    })
  for (const type of ['input', 'wheel', 'click'])
    window.addEventListener(type, record, { capture: true, passive: true })
}

async function measureLoad(dir) {
  writeFileSync(join(dir, 'preferences.json'), JSON.stringify({ trusted: [realpathSync(dir)] }))
  const app = await launch([ROOT, `--project=${dir}`], dir)
  const page = await app.firstWindow()
  page.setDefaultTimeout(120_000)
  await page.getByRole('button', { name: 'Run all' }).click()
  await page.getByRole('dialog').getByRole('button', { name: 'Run', exact: true }).click()
  await page.locator('.score').waitFor()
  await page.evaluate(recordLatencies)
  const measure = async (what, pauseMs, act) => {
    await page.evaluate(() => (window.latencies = []))
    for (let index = 0; index < SAMPLES; index++) await Promise.all([act(index), page.waitForTimeout(pauseMs)])
    const latencies = await page.evaluate(() => window.latencies)
    printTarget(`${what} at p95, in ms (median ${quantile(latencies, 0.5).toFixed(0)})`, quantile(latencies, 0.95), 50)
  }
  const centres = async (section) => {
    const boxes = await Promise.all(
      [1, 2, 3].map((index) =>
        page.getByRole('region', { name: section }).locator('.sidebar-row').nth(index).boundingBox(),
      ),
    )
    return boxes.map(({ x, y, width, height }) => [x + width / 2, y + height / 2])
  }
  const [tools, cases] = [await centres('Tools'), await centres('Cases')]

  await page.getByRole('textbox', { name: 'Description', exact: true }).focus()
  await measure('typing', 120, (index) => page.keyboard.press(index % 6 === 5 ? 'Space' : 'a'))
  await measure('switching tools', 250, (index) => page.mouse.click(...tools[index % 3]))
  await measure('switching cases', 250, (index) => page.mouse.click(...cases[index % 3]))
  await measure('scrolling the cases', 50, () => page.mouse.wheel(0, 120))

  // This button is there only while the run still goes on.
  const stopped = await page.locator('.stop-button').evaluate(async (button) => {
    const started = performance.now()
    button.click()
    while (document.querySelector('.stop-button')) await new Promise(requestAnimationFrame)
    return performance.now() - started
  })
  printTarget('Stop, in ms', stopped, 300)
  await app.close()
}

export const WINDOW_ROWS = {
  launch: {
    title: 'Launch to an editor that takes typing',
    run: ({ rounds }) => inScratch({}, (dir) => compareLaunches(dir, rounds)),
  },
  load: {
    title: '500 tools and 10,000 cases, during a run against an endpoint that takes 200 ms',
    run: async () => inScratch(largeProject((await startEndpoint(200)).url), measureLoad),
  },
}
