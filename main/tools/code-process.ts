import { fork, type ChildProcess } from 'node:child_process'
import { dropLangChainSwitches } from '../system/langchain-switches'
import { packagePath } from '../system/paths'
import { timeoutMessage, type Outcome } from './bodies'
import type { WorkerReply, WorkerRequest } from './code-worker'

const HEAP_MEGABYTES = 512

/** A child process for the user's code, which takes one request at a time. */
export class CodeProcess {
  isAlive = true
  #child: ChildProcess
  #settle: ((outcome: Outcome) => void) | undefined

  constructor(cwd: string, env: NodeJS.ProcessEnv) {
    this.#child = fork(packagePath('out/main/code-worker.js'), {
      cwd,
      env: dropLangChainSwitches({ ...env, ELECTRON_RUN_AS_NODE: '1' }),
      execArgv: [`--max-old-space-size=${HEAP_MEGABYTES}`],
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      // A group of its own, so that whatever it starts dies with it.
      detached: process.platform !== 'win32',
    })
    this.#child.on('message', (reply: WorkerReply) => {
      if ('crash' in reply) this.kill(reply.crash)
      else this.#settle?.(reply)
    })
    this.#child.on('error', (error) => this.kill(`The tool's process could not run: ${error.message}`))
    this.#child.on('exit', (code, signal) =>
      this.kill(
        signal
          ? `The tool's process was killed (${signal}), most likely for using too much memory.`
          : `The tool's code exited with status ${code} before it returned.`,
      ),
    )
  }

  request(request: WorkerRequest, timeoutMs: number, signal: AbortSignal): Promise<Outcome> {
    signal.throwIfAborted()
    return new Promise((resolve) => {
      const timer = setTimeout(() => this.kill(timeoutMessage(timeoutMs)), timeoutMs)
      const stop = (): void => this.kill()
      signal.addEventListener('abort', stop)
      this.#settle = (outcome) => {
        clearTimeout(timer)
        signal.removeEventListener('abort', stop)
        this.#settle = undefined
        resolve(outcome)
      }
      this.#child.send(request)
    })
  }

  /** `reason` becomes the error of the request under way. */
  kill(reason = 'The tool was stopped.'): void {
    const { pid } = this.#child
    try {
      if (this.isAlive && pid) process.kill(process.platform === 'win32' ? pid : -pid, 'SIGKILL')
    } catch {
      // It has already gone.
    }
    this.isAlive = false
    this.#settle?.({ error: reason })
  }
}
