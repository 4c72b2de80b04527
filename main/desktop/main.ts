import { app, ipcMain, nativeTheme, type BrowserWindow } from 'electron'
import { join } from 'node:path'
import { CALL_CHANNEL, EVENT_CHANNEL } from '#shared/api/channels'
import type { AppEvent } from '#shared/api/contract'
import { parseJson } from '#shared/json'
import { toJson } from '#shared/json-text'
import { profileDir } from '../system/paths'
import { createWindow, isOwnPage, onScriptServed, registerScheme } from './window'

interface Host {
  answer(method: unknown, call: unknown): Promise<unknown>
  close(): Promise<void>
}

app.setPath('userData', join(profileDir(), 'window'))
registerScheme()

async function loadEngine(window: BrowserWindow): Promise<Host> {
  const emit = (event: AppEvent): void => {
    if (!window.isDestroyed()) window.webContents.send(EVENT_CHANNEL, toJson(event))
  }
  const [{ App }, { dispatch }, { createDesktop }, { readPreferences }] = await Promise.all([
    import('../api/app'),
    import('../api/dispatch'),
    import('./desktop'),
    import('../system/preferences'),
  ])
  nativeTheme.themeSource = readPreferences().theme
  const callsheet = new App(createDesktop(window, emit))
  const tab = Object.assign(callsheet.tab('window'), { send: emit })
  await callsheet.launch(app.commandLine.getSwitchValue('project') || undefined)
  return { answer: (method, call) => dispatch(callsheet, tab, method, call), close: () => callsheet.close() }
}

function start(): void {
  const window = createWindow()
  let host: Promise<Host> | undefined
  const loadOnce = (): Promise<Host> => (host ??= loadEngine(window))
  // This thread serves the page, so the engine waits for that. It then loads while the page runs its script.
  onScriptServed(() => void loadOnce())

  ipcMain.handle(CALL_CHANNEL, async ({ sender, senderFrame }, method: unknown, call: unknown) => {
    if (sender !== window.webContents || !isOwnPage(senderFrame?.url))
      throw new Error('Only the app’s own page may call.')
    return toJson(await (await loadOnce()).answer(method, parseJson(String(call))))
  })
  app.on('window-all-closed', async () => {
    await (await host)?.close()
    app.quit()
  })
}

// Not awaited: Electron becomes ready only after this module has finished loading.
void app.whenReady().then(start)
