import { fork, spawn, type ChildProcess, type SpawnOptions } from 'node:child_process'
import { createInterface } from 'node:readline'
import { fromJson, toJson } from '#shared/json-text'
import { dropLangChainSwitches } from '../system/langchain-switches'
import { packagePath } from '../system/paths'
import { timeoutMessage } from './bodies'
import { INTERPRETER_ADVICE, PYTHON_ARGUMENTS, PYTHON_WORKER } from './python'
import type { WorkerReply, WorkerRequest } from './worker-protocol'

const HEAP_MEGABYTES = 512

/** A child process for the user's code, which takes one request at a time. */
export class CodeProcess {
  /** Why it is no longer alive. */
  endedBecause: string | undefined
  /** The JavaScript that it was last sent. */
  bundleId: string | undefined
  /** True once it has served a session. */
  isUsed = false
  #child: ChildProcess
  #send: (line: string) => void
  #settle: ((reply: WorkerReply) => void) | undefined

  /** With no `python`, it runs JavaScript. */
  constructor(python: string | undefined, cwd: string, variables: NodeJS.ProcessEnv) {
    const env = dropLangChainSwitches({ ...variables })
    // A group of its own, so that whatever it starts dies with it.
    const options: SpawnOptions = { cwd, detached: process.platform !== 'win32', windowsHide: true }
    const hear = (line: string): void => {
      // A Python may print a greeting before the worker starts.
      const reply = line.startsWith('{') ? (fromJson(line) as WorkerReply) : undefined
      if (reply?.crash) this.kill(reply.crash)
      else if (reply) this.#settle?.(reply)
    }
    let lastWords = ''
    if (python) {
      const child = (this.#child = spawn(python, PYTHON_ARGUMENTS, { ...options, env, stdio: 'pipe' }))
      createInterface(child.stdout).on('line', hear)
      child.stderr.on('data', (chunk: Buffer) => (lastWords = chunk.toString().trim().split('\n').at(-1)!))
      // The process's own events tell why it stopped reading.
      child.stdin.on('error', () => {})
      this.#send = (line) => child.stdin.write(`${line}\n`)
      this.#send(PYTHON_WORKER)
    } else {
      this.#child = fork(packagePath('out/main/code-worker.js'), {
        ...options,
        env: { ...env, ELECTRON_RUN_AS_NODE: '1' },
        execArgv: [`--max-old-space-size=${HEAP_MEGABYTES}`],
        // Its input stays open, since a server exits when that ends.
        stdio: ['pipe', 'ignore', 'ignore', 'ipc'],
      })
      this.#child.on('message', hear)
      this.#send = (line) => this.#child.send(line)
    }
    this.#child.on('error', ({ code, message }: NodeJS.ErrnoException) =>
      this.kill(
        python
          ? `Cannot start ${python} (${code}). ${INTERPRETER_ADVICE}`
          : `The tool's process could not run: ${message}`,
      ),
    )
    this.#child.on('exit', (code, signal) =>
      this.kill(
        signal
          ? `The tool's process was killed (${signal}), most likely for using too much memory.`
          : `The tool's code exited with status ${code} before it returned. ${lastWords}`.trim(),
      ),
    )
  }

  request(request: WorkerRequest, timeoutMs: number, signal?: AbortSignal): Promise<WorkerReply> {
    signal?.throwIfAborted()
    if (this.endedBecause) return Promise.resolve({ error: this.endedBecause })
    return new Promise((resolve) => {
      const timer = setTimeout(() => this.kill(timeoutMessage(timeoutMs)), timeoutMs)
      const stop = (): void => this.kill()
      signal?.addEventListener('abort', stop)
      this.#settle = (reply) => {
        clearTimeout(timer)
        signal?.removeEventListener('abort', stop)
        this.#settle = undefined
        resolve(reply)
      }
      this.#send(toJson(request))
    })
  }

  /** `reason` becomes the error of the request under way. */
  kill(reason = 'The tool was stopped.'): void {
    const { pid } = this.#child
    try {
      if (!this.endedBecause && pid) process.kill(process.platform === 'win32' ? pid : -pid, 'SIGKILL')
    } catch {
      // It has already gone.
    }
    this.endedBecause ??= reason
    this.#settle?.({ error: reason })
  }
}
