import { BrowserWindow, nativeTheme, net, protocol, screen, session } from 'electron'
import { pathToFileURL } from 'node:url'
import { CONTENT_SECURITY_POLICY } from '#shared/api/channels'
import { packagePath } from '../system/paths'

// A scheme of its own gives the page a real origin, for its policy, workers and storage.
const SCHEME = 'callsheet'
const HOME = process.env.ELECTRON_RENDERER_URL ?? `${SCHEME}://app`

export function registerScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ])
}

export function isOwnPage(url: string | undefined): boolean {
  return url?.startsWith(`${HOME}/`) === true
}

export function onScriptServed(listener: () => void): void {
  const { webRequest } = session.defaultSession
  webRequest.onCompleted({ urls: ['<all_urls>'], types: ['script'] }, () => {
    webRequest.onCompleted(null)
    listener()
  })
}

export function createWindow(): BrowserWindow {
  protocol.handle(SCHEME, async ({ url }) => {
    // Parsing the URL has already resolved any `..`.
    const file = await net.fetch(pathToFileURL(packagePath('out/renderer')).href + new URL(url).pathname)
    return new Response(file.body, {
      headers: {
        'content-type': file.headers.get('content-type') ?? '',
        'content-security-policy': CONTENT_SECURITY_POLICY,
      },
    })
  })
  session.defaultSession.setPermissionRequestHandler((_, permission, grant) =>
    grant(permission === 'clipboard-sanitized-write'),
  )
  // The spelling checker would download its dictionaries.
  session.defaultSession.setSpellCheckerLanguages([])

  const { width, height } = screen.getPrimaryDisplay().workAreaSize
  const window = new BrowserWindow({
    title: 'Callsheet',
    icon: packagePath('assets/icon.png'),
    width: Math.min(1480, width),
    height: Math.min(920, height),
    minWidth: 960,
    minHeight: 560,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#17181c' : '#ffffff',
    webPreferences: {
      preload: packagePath('out/preload/bridge.cjs'),
      sandbox: true,
      contextIsolation: true,
      spellcheck: false,
    },
  })
  window.webContents.setWindowOpenHandler(() => ({ action: 'deny' }))
  window.webContents.on('will-navigate', (event) => isOwnPage(event.url) || event.preventDefault())
  window.webContents.on('render-process-gone', (_, { reason }) => reason === 'clean-exit' || window.reload())
  void window.loadURL(`${HOME}/index.html`)
  return window
}
