import { _electron, test as base, expect, type ElectronApplication, type Page } from '@playwright/test'
import type Axe from 'axe-core'
import { mkdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { ROOT } from './cli'
import { LOOPBACK_ONLY } from './loopback-only'
import { tempDir } from './project'
import { findElectron } from './runtimes.js'

export { expect }

interface LaunchOptions {
  /** A project to open. It is trusted unless `isTrusted` is false. */
  dir?: string
  isTrusted?: boolean
  /** The profile of an earlier launch, to restart the app. */
  home?: string
  env?: Record<string, string>
}

/** `launch` starts the real, built app at 1280x720. A test fails where its page throws or logs an error. */
export const test = base.extend<{ launch: (options?: LaunchOptions) => ReturnType<typeof launchApp> }>({
  async launch({}, use, info) {
    const launched: Awaited<ReturnType<typeof launchApp>>[] = []
    await use(async (options) => launched[launched.push(await launchApp(options)) - 1]!)
    for (const { app, page } of launched.filter((one) => !one.page.isClosed())) {
      if (info.status !== 'passed') await page.screenshot({ path: info.outputPath('failure.png') }).catch(() => {})
      await destroy(app)
    }
    expect(launched.flatMap(({ errors }) => errors)).toEqual([])
  },
})

/** For set-up that may run twice: Playwright loses an answer where the main process collects garbage just then. */
function prepareMain(
  app: ElectronApplication,
  prepare: Parameters<ElectronApplication['evaluate']>[0],
  value?: unknown,
) {
  return expect(() => app.evaluate(prepare, value)).toPass({ timeout: 20_000 })
}

function drawsFrames(page: Page) {
  return page.evaluate(
    () =>
      new Promise<boolean>((resolve) => {
        setTimeout(resolve, 20_000, false)
        requestAnimationFrame(() => requestAnimationFrame(() => resolve(true)))
      }),
  )
}

async function destroy(app: ElectronApplication) {
  await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.destroy()).catch(() => {})
  await app.close()
}

/** Under Xvfb a rare window has a live page and never a frame, so no click can land. A second such one fails the test. */
async function launchApp(options?: LaunchOptions) {
  const launched = await launchOnce(options)
  if (await drawsFrames(launched.page)) return launched
  console.warn('The window drew no frame, and is launched again.')
  await destroy(launched.app)
  return launchOnce(options)
}

async function launchOnce({ dir, isTrusted = true, home, env }: LaunchOptions = {}) {
  const profile = home ?? tempDir()
  if (dir && isTrusted && !home)
    writeFileSync(join(profile, 'preferences.json'), JSON.stringify({ trusted: [realpathSync(dir)] }))
  const app = await _electron.launch({
    executablePath: findElectron(),
    args: [ROOT, ...(dir ? [`--project=${dir}`] : []), ...(process.getuid?.() === 0 ? ['--no-sandbox'] : [])],
    env: { ...process.env, ...LOOPBACK_ONLY, CALLSHEET_HOME: profile, ...env },
  })
  const page = await app.firstWindow()
  const errors: string[] = []
  page.on('pageerror', (error) => errors.push(error.stack ?? error.message))
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()))
  page.setDefaultTimeout(40_000)
  await prepareMain(app, ({ BrowserWindow }) => {
    const [window] = BrowserWindow.getAllWindows()
    window.setAutoHideMenuBar(true)
    window.setMenuBarVisibility(false)
    window.setContentSize(1280, 720)
  })
  await page.locator('main').waitFor({ timeout: 60_000 })
  return { app, page, home: profile, errors }
}

/** Closes the window as its close button does, and waits for the app to end. */
export async function quit(app: ElectronApplication) {
  const closed = app.waitForEvent('close')
  await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].close()).catch(() => {})
  await closed
}

/** Makes the system's next file dialogs answer with this path. */
export function answerDialogs(app: ElectronApplication, path: string) {
  return prepareMain(
    app,
    ({ dialog }, filePath) => {
      dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [filePath] })
      dialog.showSaveDialog = async () => ({ canceled: false, filePath })
    },
    path,
  )
}

/** The Monaco editor with this label. */
export function editor(page: Page, label: string) {
  return page.locator('.monaco-editor').filter({ has: page.getByRole('textbox', { name: label, exact: true }) })
}

/** Replaces an editor's text as a paste does, so that no bracket or indent is added. */
export async function fillEditor(page: Page, label: string, text: string) {
  const input = page.getByRole('textbox', { name: label, exact: true })
  await input.focus()
  await page.keyboard.press('ControlOrMeta+A')
  await input.evaluate((element, pasted) => {
    const clipboardData = new DataTransfer()
    clipboardData.setData('text/plain', pasted)
    element.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }))
  }, text)
}

export function openInSidebar(page: Page, label: string) {
  return page.getByRole('navigation').getByTitle(label, { exact: true }).click()
}

export async function runCommand(page: Page, title: string) {
  await page.keyboard.press('ControlOrMeta+Shift+P')
  await page.getByRole('combobox', { name: 'Command palette' }).fill(`>${title}`)
  await page.getByRole('option', { name: title }).first().click()
}

export function saved(page: Page) {
  return expect(page.locator('.save-state')).toHaveText('Saved')
}

declare const axe: typeof Axe
const AXE_SOURCE = readFileSync(join(ROOT, 'node_modules/axe-core/axe.min.js'), 'utf8')
const COLOUR_RULES = ['color-contrast', 'link-in-text-block']

/** axe must find nothing serious on this screen, in either theme. With SCREENSHOTS set to a folder, both are saved there. */
export async function expectAccessible(page: Page, name: string) {
  // Loading axe takes longer than running it, so a page gets it once.
  if (await page.evaluate(() => typeof axe === 'undefined')) await page.evaluate(`${AXE_SOURCE};0`)
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' })
    await expect(page.locator('html')).toHaveAttribute('data-theme', colorScheme)
    await page.evaluate(() => document.getAnimations().forEach((animation) => animation.cancel()))
    const violations = await page.evaluate(
      async (options) => (await axe.run({ resultTypes: ['violations'], ...options })).violations,
      // A theme changes only the colours, so the other rules need to run once.
      colorScheme === 'dark' ? { runOnly: COLOUR_RULES } : {},
    )
    if (process.env.SCREENSHOTS) {
      mkdirSync(process.env.SCREENSHOTS, { recursive: true })
      await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}-${colorScheme}.png`) })
    }
    const serious = violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) =>
        nodes.map(({ html, failureSummary }) => `${id}: ${html.slice(0, 160)}\n${failureSummary}`),
      )
    expect.soft(serious, `${name}, ${colorScheme}`).toEqual([])
  }
}
