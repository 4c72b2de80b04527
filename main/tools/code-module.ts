import { realpathSync } from 'node:fs'
import { join } from 'node:path'
import { UserError } from '#shared/errors'
import { toJson } from '#shared/json-text'
import type { ProjectContext } from '../project/context'
import { readWithImports, stampOf } from '../project/imports'
import { PYTHON_FILE, pythonModuleAt } from '../project/python-module'
import type { Outcome } from './bodies'
import type { CodeProcess } from './code-process'
import { secretsOfCode, type CodeSecrets } from './code-secrets'
import type { Bundle } from './compile'
import { findPython } from './python'
import { inOriginal, type RepositoryCopy } from './repository-copy'
import type { LoadRequest, WorkerReply } from './worker-protocol'

/** Loading has a limit of its own. It may import a whole framework from a cold disk. */
export const LOAD_TIMEOUT_MS = 60_000
const MOST_LOG_CHARACTERS = 8000

/** One file of the user's code, as it stood when this was made. */
export class CodeModule {
  readonly path: string
  /** Its interpreter. Undefined for JavaScript. */
  readonly python: string | undefined
  #context: ProjectContext
  #secrets: CodeSecrets
  #files: string[]
  #stamp: string
  #pythonLoad: LoadRequest['python']

  constructor(
    context: ProjectContext,
    path: string,
    { python, copy }: { python?: string; copy?: RepositoryCopy } = {},
  ) {
    const texts = readWithImports(path)
    if (texts.size === 0) throw new UserError(`There is no file ${path}.`)
    this.path = realpathSync(path)
    this.#context = context
    this.#secrets = secretsOfCode(context, inOriginal(copy, path), [...texts.values()].join('\n'))
    this.#files = [path, ...texts.keys(), join(context.dir, '.env')]
    this.#stamp = this.#currentStamp()
    if (!PYTHON_FILE.test(path)) return
    this.python = findPython(context, inOriginal(copy, path), python)
    this.#pythonLoad = { ...pythonModuleAt(this.path, texts.get(this.path)!), copy }
  }

  /** True once it, a file that it imports or a variable has changed. */
  isStale(): boolean {
    return this.#currentStamp() !== this.#stamp
  }

  /** Runs the module in a process. JavaScript needs a `bundle` that holds it. */
  async load(
    process: CodeProcess,
    bundle: Bundle | undefined,
    options: Pick<LoadRequest, 'place' | 'isListing'>,
    signal: AbortSignal,
  ): Promise<WorkerReply> {
    signal.throwIfAborted()
    const compiled = bundle?.modules.get(this.path)
    const javaScript =
      bundle && compiled && 'packages' in compiled
        ? {
            bundleId: bundle.id,
            code: process.bundleId === bundle.id ? undefined : bundle.code,
            packages: compiled.packages,
            helpers: bundle.helpers,
          }
        : undefined
    process.bundleId = bundle?.id
    const { path } = this
    return process.request(
      { kind: 'load', path, ...options, variables: this.#variables(), javaScript, python: this.#pythonLoad },
      LOAD_TIMEOUT_MS,
      signal,
    )
  }

  masked(outcome: Outcome): Outcome {
    const masked = this.#secrets.mask(outcome)
    // Only now, since a cut could leave half a secret.
    return { ...masked, logs: masked.logs?.slice(0, MOST_LOG_CHARACTERS) || undefined }
  }

  #variables(): Record<string, string | undefined> {
    return Object.fromEntries(this.#secrets.wanted.map((name) => [name, this.#context.secrets.find(name)?.value]))
  }

  #currentStamp(): string {
    return toJson([stampOf(this.#files), this.#variables(), this.#context.project.settings.python])
  }
}
