import { app, ipcMain, nativeTheme } from 'electron'
import { join } from 'node:path'
import { CALL_CHANNEL, EVENT_CHANNEL } from '#shared/api/channels'
import type { AppEvent } from '#shared/api/contract'
import { parseJson } from '#shared/json'
import { toJson } from '#shared/json-text'
import { profileDir } from '../system/paths'
import { createWindow, isOwnPage, registerScheme } from './window'

app.setPath('userData', join(profileDir(), 'window'))
registerScheme()

async function start(): Promise<void> {
  // The page loads while the engine does.
  const window = createWindow()
  const emit = (event: AppEvent): void => {
    if (!window.isDestroyed()) window.webContents.send(EVENT_CHANNEL, toJson(event))
  }
  const engine = (async () => {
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
    return { callsheet, tab, dispatch }
  })()

  ipcMain.handle(CALL_CHANNEL, async ({ sender, senderFrame }, method: unknown, call: unknown) => {
    if (sender !== window.webContents || !isOwnPage(senderFrame?.url))
      throw new Error('Only the app’s own page may call.')
    const { callsheet, tab, dispatch } = await engine
    return toJson(await dispatch(callsheet, tab, method, parseJson(String(call))))
  })
  app.on('window-all-closed', async () => {
    await (await engine).callsheet.close()
    app.quit()
  })
}

// Not awaited: Electron becomes ready only after this module has finished loading.
void app.whenReady().then(start)
