import { randomBytes, timingSafeEqual } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import sirv from 'sirv'
import { CONTENT_SECURITY_POLICY } from '#shared/api/channels'
import { messageOf, UserError } from '#shared/errors'
import { parseJson } from '#shared/json'
import { toJson } from '#shared/json-text'
import { LIMITS } from '#shared/limits'
import { App } from '../api/app'
import { dispatch } from '../api/dispatch'
import { readUpTo } from '../system/network'
import { packagePath } from '../system/paths'

interface WebApp {
  /** Holds the token, which the page sends with every call. */
  url: string
  close(): Promise<void>
}

/** Serves the same page and API as the desktop app, to a browser on this machine. */
export async function serveApp(dir: string | undefined, port = 0): Promise<WebApp> {
  const token = randomBytes(24).toString('base64url')
  const app = new App()
  await app.launch(dir)
  const serveAsset = sirv(packagePath('out/renderer'), { etag: true })

  const handle = async (request: IncomingMessage, response: ServerResponse): Promise<unknown> => {
    const refuse = (status: number, reason: string): unknown =>
      response.writeHead(status, { 'content-type': 'text/plain' }).end(reason)
    // The Host check stops DNS rebinding; the Origin check stops other pages.
    const { host = '', origin } = request.headers
    if (!['127.0.0.1', 'localhost'].some((name) => host === `${name}:${request.socket.localPort}`))
      return refuse(403, 'Foreign Host.')
    if (origin !== undefined && origin !== `http://${host}`) return refuse(403, 'Foreign Origin.')
    response.setHeader('content-security-policy', CONTENT_SECURITY_POLICY)
    response.setHeader('x-content-type-options', 'nosniff')
    response.setHeader('referrer-policy', 'same-origin')

    const { pathname, searchParams } = new URL(request.url ?? '/', `http://${host}`)
    if (pathname.startsWith('/assets/')) return serveAsset(request, response)
    if (!isSameToken(searchParams.get('token') ?? '', token))
      return refuse(401, 'Open the address that Callsheet printed, with its token.')
    const tab = app.tab(searchParams.get('tab') ?? '')
    if (pathname === '/events') {
      response.writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-store' }).flushHeaders()
      const send = (tab.send = (event) => void response.write(`data: ${toJson(event)}\n\n`))
      return response.on('close', () => tab.send === send && delete tab.send)
    }
    if (request.method !== 'POST' || !pathname.startsWith('/api/')) return serveAsset(request, response)
    // An edit carries a file's text twice.
    const call = parseJson(await readUpTo(request, 4 * LIMITS.fileBytes))
    const answer = await dispatch(app, tab, pathname.slice('/api/'.length), call)
    return response.writeHead(200, { 'content-type': 'application/json' }).end(toJson(answer))
  }

  const server = createServer((request, response) => {
    handle(request, response).catch((error: unknown) => response.writeHead(400).end(messageOf(error)))
  })
  await once(server.listen(port, '127.0.0.1'), 'listening').catch((error: unknown) => {
    throw new UserError(`Cannot listen on port ${port}: ${messageOf(error)}.`)
  })
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/?token=${token}`,
    async close() {
      server.closeAllConnections()
      server.close()
      await app.close()
    },
  }
}

function isSameToken(given: string, token: string): boolean {
  const [left, right] = [Buffer.from(given), Buffer.from(token)]
  return left.length === right.length && timingSafeEqual(left, right)
}
