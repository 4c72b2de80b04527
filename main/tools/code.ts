import { variablesReadBy } from '#shared/format/secret-names'
import { parseCodeReference } from '#shared/format/tool'
import { toJson } from '#shared/json-text'
import type { ProjectContext } from '../project/context'
import type { BodyCall, LiveBody, Outcome } from './bodies'
import { CodeProcess } from './code-process'
import { compileModule } from './compile'

/** Loading has a limit of its own, so that a short `timeoutMs` is not spent on starting up. */
const LEAST_LOAD_MS = 15_000

interface Loaded {
  process: CodeProcess
  /** True once the module, or a variable that it reads, has changed. */
  isStale(): boolean
}

/**
 * Runs `code` bodies, each module in a process of its own that keeps its state between calls. Calls of one module
 * take turns: one that spins or exits can then be killed without taking another with it.
 */
export class CodeBody implements LiveBody {
  #context: ProjectContext
  #loaded = new Map<string, Loaded>()
  #isClosed = false
  #queues = new Map<string, Promise<unknown>>()

  constructor(context: ProjectContext) {
    this.#context = context
  }

  call(call: BodyCall): Promise<Outcome> {
    const { file, exportName } = parseCodeReference(call.tool.code!)
    const outcome = (this.#queues.get(file) ?? Promise.resolve()).then(async () => {
      const process = await this.#processFor(file, call)
      const result = await process.request({ kind: 'call', exportName, args: call.args }, call.timeoutMs, call.signal)
      call.signal.throwIfAborted()
      return result
    })
    this.#queues.set(
      file,
      outcome.catch(() => {}),
    )
    return outcome
  }

  close(): void {
    this.#isClosed = true
    for (const { process } of this.#loaded.values()) process.kill()
  }

  async #processFor(file: string, { timeoutMs, signal }: BodyCall): Promise<CodeProcess> {
    const loaded = this.#loaded.get(file)
    if (loaded?.process.isAlive && !loaded.isStale()) return loaded.process
    loaded?.process.kill()
    const { dir, secrets, project } = this.#context
    const module = await compileModule(dir, file)
    signal.throwIfAborted()
    if (this.#isClosed) throw new Error('The tool was stopped.')
    // The code can read the models' keys as well, whatever they are called. Looking them up has them masked.
    for (const { apiKeyEnv } of Object.values(project.settings.models ?? {})) if (apiKeyEnv) secrets.get(apiKeyEnv)
    const wanted = variablesReadBy(module.code)
    const values = (): string => toJson(wanted.map((name) => secrets.find(name)?.value))
    const valuesAtStart = values()
    const process = new CodeProcess(dir, secrets.variables(wanted))
    this.#loaded.set(file, { process, isStale: () => module.isStale() || values() !== valuesAtStart })
    const { error } = await process.request(
      { kind: 'load', code: module.code },
      Math.max(timeoutMs, LEAST_LOAD_MS),
      signal,
    )
    if (error === undefined) return process
    process.kill()
    throw new Error(`${file} could not be loaded. ${error}`)
  }
}
