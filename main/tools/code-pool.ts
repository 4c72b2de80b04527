import { availableParallelism } from 'node:os'
import type { CodeProcess } from './code-process'

const RESET_MS = 5000
const IDLE_MS = 30_000
/** Loading a framework keeps a core busy, and a process that comes free meanwhile serves just as well. */
const MOST_STARTING = Math.ceil(availableParallelism() / 2)

/**
 * Lends each session a process of its own, so that a crash or an endless loop harms no other. A process that comes
 * back drops the user's state and keeps its packages, which take far longer to load.
 */
export class CodePool {
  /** False once the code has failed to load twice in one process, as where a package refuses a second registration. */
  isReusing = true
  #start: () => CodeProcess
  #all = new Set<CodeProcess>()
  #starting = new Set<CodeProcess>()
  #idle = new Map<CodeProcess, NodeJS.Timeout>()
  #waiting: ((process: CodeProcess) => void)[] = []
  #resetting = 0
  #isClosed = false

  constructor(start: () => CodeProcess) {
    this.#start = start
  }

  /** Call `loaded` once it has loaded its first module, or failed to. */
  borrow(): Promise<CodeProcess> {
    return new Promise((resolve) => {
      this.#waiting.push(resolve)
      this.#serve()
    })
  }

  /** Past the queue, and never used before. */
  borrowNew(): CodeProcess {
    const process = this.#start()
    this.#all.add(process)
    if (this.#isClosed) process.kill()
    return process
  }

  loaded(process: CodeProcess): void {
    if (this.#starting.delete(process)) this.#serve()
  }

  async giveBack(process: CodeProcess): Promise<void> {
    this.#resetting++
    const { result: isClean } = await process.request({ kind: 'reset' }, RESET_MS)
    this.#resetting--
    process.isUsed = true
    if (isClean && this.isReusing) this.#idle.set(process, setTimeout(() => this.discard(process), IDLE_MS).unref())
    else this.discard(process)
    this.#serve()
  }

  discard(process: CodeProcess): void {
    process.kill()
    clearTimeout(this.#idle.get(process))
    this.#idle.delete(process)
    this.#all.delete(process)
  }

  /** Sessions under way keep their processes. */
  stopReusing(): void {
    this.isReusing = false
    for (const process of this.#idle.keys()) this.discard(process)
  }

  close(): void {
    this.#isClosed = true
    for (const process of this.#all) this.discard(process)
  }

  #serve(): void {
    for (const [process, timer] of this.#idle) {
      if (process.endedBecause) this.discard(process)
      else if (this.#waiting.length > 0) {
        clearTimeout(timer)
        this.#idle.delete(process)
        this.#waiting.shift()!(process)
      }
    }
    while (this.#waiting.length > this.#resetting && this.#starting.size < MOST_STARTING) {
      const process = this.borrowNew()
      this.#starting.add(process)
      this.#waiting.shift()!(process)
    }
  }
}
