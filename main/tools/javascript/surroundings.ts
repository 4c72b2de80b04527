import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises'
import { getHeapStatistics } from 'node:v8'

/** Time for work that a tool started and did not wait for, such as writing a log. */
const GRACE_MS = 200
/** Past this, something has kept the state of earlier trials. */
const MOST_HEAP_KEPT = 200 * 1024 ** 2

type Listener = (...values: unknown[]) => void
const events = process as NodeJS.EventEmitter

/** A write is left out, since the worker's own reply may still be on its way. */
function resourceCount(): number {
  return process.getActiveResourcesInfo().filter((kind) => !/WriteWrap|Immediate/.test(kind)).length
}

/** All beyond its own variables in which the user's code can leave state: globals, timers, listeners and `process.env`. */
export class Surroundings {
  /** What the user's code sees under these names. Packages see the real ones, so their own set-up stays. */
  readonly globals: Record<string, unknown>
  #undo = new Map<string | symbol, () => void>()
  #timers = new Set<WeakRef<NodeJS.Timeout>>()
  #listeners = new Set(events.eventNames().flatMap((name) => events.listeners(name)))
  /** The worker's own: its input, and its channel to Callsheet. */
  #pipes = process.getActiveResourcesInfo().filter((kind) => kind === 'PipeWrap').length
  #folder = process.cwd()

  constructor() {
    const tracked = <Start extends (...values: never[]) => NodeJS.Timeout>(start: Start): Start =>
      new Proxy(start, {
        apply: (_, __, values: never[]) => {
          const timer = start(...values)
          this.#timers.add(new WeakRef(timer))
          return timer
        },
      })
    const remember = (key: string | symbol): true => {
      const before = Object.getOwnPropertyDescriptor(globalThis, key)
      // Node's own lazy globals are accessors, which keep their value elsewhere.
      const value: unknown = before?.set && Reflect.get(globalThis, key)
      this.#onEnd(key, () => {
        if (!(before ? Reflect.defineProperty(globalThis, key, before) : Reflect.deleteProperty(globalThis, key)))
          throw new Error('The global cannot be put back.')
        before?.set?.call(globalThis, value)
      })
      return true
    }
    const view = new Proxy(globalThis, {
      get: (real, key) =>
        !this.#undo.has(key) && Object.hasOwn(this.globals, key) ? this.globals[key as string] : Reflect.get(real, key),
      set: (real, key, value) => remember(key) && Reflect.set(real, key, value),
      defineProperty: (real, key, descriptor) => remember(key) && Reflect.defineProperty(real, key, descriptor),
      deleteProperty: (real, key) => remember(key) && Reflect.deleteProperty(real, key),
    })
    this.globals = {
      globalThis: view,
      global: view,
      setTimeout: tracked(setTimeout),
      setInterval: tracked(setInterval),
    }
  }

  /** For calls. What loading sets must stay, since a package such as `dotenv/config` loads only once. */
  async undoingVariables<T>(work: () => Promise<T>): Promise<T> {
    const before = { ...process.env }
    try {
      return await work()
    } finally {
      for (const name of Object.keys({ ...before, ...process.env })) {
        const value = before[name]
        if (value === process.env[name]) continue
        this.#onEnd(`process.env.${name}`, () =>
          value === undefined ? delete process.env[name] : (process.env[name] = value),
        )
      }
    }
  }

  /** False where something is still at work, such as a connection, so that only ending the process is safe. */
  async restore(): Promise<boolean> {
    await nextTurn()
    for (let waited = 0; ; waited += 10) {
      for (const timer of this.#timers) clearTimeout(timer.deref())
      if (!this.isBusy()) break
      if (waited >= GRACE_MS) return false
      await sleep(10)
    }
    for (const undo of this.#undo.values()) undo()
    for (const name of events.eventNames())
      for (const listener of events.listeners(name))
        if (!this.#listeners.has(listener)) events.off(name, listener as Listener)
    process.chdir(this.#folder)
    return getHeapStatistics().used_heap_size < MOST_HEAP_KEPT
  }

  /** True while the code waits for anything, such as a file, a connection or a timer. */
  isBusy(): boolean {
    return resourceCount() > this.#pipes
  }

  #onEnd(key: string | symbol, undo: () => void): void {
    if (!this.#undo.has(key)) this.#undo.set(key, undo)
  }
}
