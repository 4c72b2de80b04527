import { fork, type ChildProcess } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import type { Socket } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { packagePath } from '../../system/paths'
import { EndpointError } from '../endpoint-error'
import type { Answer, LoadOrder, Order } from './messages'

/** How long a stopped request may take to end its step, before the process is killed. */
const GRACE_MS = 10_000
const LOG_LENGTH = 600

/** The process that holds one local model. It takes one order at a time, and keeps no program alive while it has none. */
export class ModelProcess {
  isAlive = true
  #scratchDir = mkdtempSync(join(tmpdir(), 'callsheet-model-'))
  #child: ChildProcess
  #ended: Promise<void>
  #log = ''
  #onAnswer: ((answer: Answer) => void) | undefined

  constructor() {
    const child = (this.#child = fork(packagePath('out/main/model-worker.js'), {
      execArgv: [],
      env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    }))
    child.stderr!.setEncoding('utf8').on('data', (text: string) => (this.#log = (this.#log + text).slice(-LOG_LENGTH)))
    child.on('message', (answer: Answer) => this.#onAnswer?.(answer))
    child.on('error', (error) => (this.#log += error.message))
    this.#ended = new Promise((resolve) =>
      child.on('close', (code, signal) => {
        this.isAlive = false
        rmSync(this.#scratchDir, { recursive: true, force: true })
        const refusal = `Its process ended (${signal ?? `exit code ${code}`}), perhaps for lack of memory. ${this.#log}`
        this.#onAnswer?.({ refusal: refusal.trim(), isFatal: true })
        resolve()
      }),
    )
    this.#keepProgramAlive(false)
  }

  async load(order: Omit<LoadOrder, 'scratchDir'>, signal: AbortSignal): Promise<void> {
    await this.#ask({ load: { ...order, scratchDir: this.#scratchDir } }, signal, 0)
  }

  chat(request: string, signal: AbortSignal): Promise<string> {
    return this.#ask({ chat: request }, signal, GRACE_MS)
  }

  close(): Promise<void> {
    this.isAlive = false
    this.#keepProgramAlive(true)
    this.#child.kill('SIGKILL')
    return this.#ended
  }

  async #ask(order: Order, signal: AbortSignal, graceMs: number): Promise<string> {
    signal.throwIfAborted()
    let killer: NodeJS.Timeout | undefined
    const stop = (): void => {
      this.#child.send('stop')
      killer = setTimeout(() => void this.close(), graceMs)
    }
    signal.addEventListener('abort', stop)
    this.#log = ''
    this.#keepProgramAlive(true)
    const answer = await new Promise<Answer>((resolve) => {
      this.#onAnswer = resolve
      this.#child.send(order)
    })
    if (this.isAlive) this.#keepProgramAlive(false)
    signal.removeEventListener('abort', stop)
    clearTimeout(killer)
    signal.throwIfAborted()
    if ('text' in answer) return answer.text
    throw new EndpointError(answer.refusal, answer.isFatal ? 'fatal' : 'none')
  }

  #keepProgramAlive(isKept: boolean): void {
    for (const handle of [this.#child, this.#child.channel, this.#child.stderr as Socket])
      handle?.[isKept ? 'ref' : 'unref']()
  }
}
