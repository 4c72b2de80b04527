import { contextBridge, ipcRenderer, webUtils } from 'electron'
import { CALL_CHANNEL, EVENT_CHANNEL } from '#shared/api/channels'

// JSON text crosses, not objects: it is quicker through the context bridge, and the same as in browser mode.
contextBridge.exposeInMainWorld('callsheet', {
  call: (method: string, input: string): Promise<string> => ipcRenderer.invoke(CALL_CHANNEL, method, input),
  listen: (listener: (event: string) => void): void =>
    void ipcRenderer.on(EVENT_CHANNEL, (_, event: string) => listener(event)),
  pathOf: (file: File): string => webUtils.getPathForFile(file),
})
