import { getDefaultEnvironment } from '@modelcontextprotocol/client/stdio'
import spawn from 'cross-spawn'
import type { ChildProcessWithoutNullStreams } from 'node:child_process'
import { once } from 'node:events'
import type { Readable } from 'node:stream'
import { setTimeout as sleep } from 'node:timers/promises'
import { LineTransport } from './mcp-transports'

/** How long a server has to end by itself, and again after SIGTERM. */
const GRACE_MS = 2000

/** A server that is started as a process. The SDK's own transport gives no way to its text. */
export class ProcessTransport extends LineTransport {
  // By these two the SDK knows a local server.
  readonly stderr: Readable
  readonly pid: number | undefined
  #child: ChildProcessWithoutNullStreams
  #spawned: Promise<unknown>
  #ended: Promise<true>

  constructor(command: string, args: string[], env: Record<string, string>, cwd?: string) {
    const options = { env: { ...getDefaultEnvironment(), ...env }, cwd, windowsHide: true }
    const child = spawn(command, args, options) as ChildProcessWithoutNullStreams
    super(child.stdout, child.stdin)
    this.stderr = child.stderr.resume()
    this.pid = child.pid
    this.#child = child
    this.#spawned = once(child, 'spawn')
    this.#spawned.catch(() => {})
    this.#ended = new Promise((resolve) => child.once('close', () => resolve(true)))
    child.on('error', (error) => this.onerror?.(error)).once('close', () => this.onclose?.())
  }

  override async start(): Promise<void> {
    await super.start()
    await this.#spawned
  }

  override async close(): Promise<void> {
    this.#child.stdin.end()
    for (const signal of ['SIGTERM', 'SIGKILL'] as const) {
      if (await Promise.race([this.#ended, sleep(GRACE_MS, false, { ref: false })])) return
      this.#child.kill(signal)
    }
    // A process that it started may still hold the pipes.
    this.#child.stdout.destroy()
    this.#child.stderr.destroy()
  }
}
