// The child process in which one module of the user's code runs. It contains crashes, and is no sandbox.
import { format, inspect } from 'node:util'
import { Worker } from 'node:worker_threads'
import { own, type Json, type JsonObject } from '#shared/json'
import { fromJson, toJson } from '#shared/json-text'
import { LIMITS, megabytes } from '#shared/limits'
import type { Outcome } from './bodies'

export type WorkerRequest = { kind: 'load'; code: string } | { kind: 'call'; exportName: string; args: JsonObject }

export type WorkerReply = Outcome | { crash: string }

interface LangChainTool {
  name?: string
  invoke(args: JsonObject): Promise<unknown>
}

const MOST_LOG_CHARACTERS = 8000
const MOST_MEMORY = 1024 ** 3

let exports: Record<string, unknown> = {}
let logs = ''

// Libraries that find `process.send` report to what they take for a process manager, and would be taken for replies.
const reply = process.send!.bind(process) as (message: WorkerReply, onSent?: () => void) => void
process.send = undefined

// On a thread of its own, since the user's code may never yield. The heap's limit does not cover buffers.
const WATCHDOG = `setInterval(() => {
  let isOrphan = false
  try { process.kill(${process.ppid}, 0) } catch { isOrphan = true }
  if (isOrphan || process.memoryUsage.rss() > ${MOST_MEMORY}) process.kill(process.platform === 'win32' ? process.pid : -process.pid, 'SIGKILL')
}, 200)`
new Worker(WATCHDOG, { eval: true }).unref()

for (const method of ['log', 'info', 'warn', 'error', 'debug'] as const) {
  console[method] = (...values: unknown[]): void => {
    if (logs.length < MOST_LOG_CHARACTERS) logs = `${logs}${format(...values)}\n`.slice(0, MOST_LOG_CHARACTERS)
  }
}

function isLangChainTool(value: unknown): value is LangChainTool {
  return typeof (value as Partial<LangChainTool> | undefined)?.invoke === 'function'
}

/** `tools.get_weather` is the LangChain tool with that name in the list, object or toolkit exported as `tools`. */
function findExport(place: string): unknown {
  const [name = '', toolName] = place.split(/\.(.*)/s)
  // A CommonJS module's exports all lie in its default one.
  const exported = exports[name] ?? own(exports.default as typeof exports | undefined, name)
  if (toolName === undefined) return exported
  const collection = exported as { tools?: object } | undefined
  return Object.values(collection?.tools ?? collection ?? {}).find(
    (item) => isLangChainTool(item) && item.name === toolName,
  )
}

async function perform(request: WorkerRequest): Promise<unknown> {
  if (request.kind === 'load') {
    exports = (await import(
      /* @vite-ignore */ `data:text/javascript;base64,${Buffer.from(request.code).toString('base64')}`
    )) as typeof exports
    return null
  }
  const { exportName, args } = request
  const target = findExport(exportName)
  if (isLangChainTool(target)) return target.invoke(args)
  if (typeof target === 'function' && isLangChainTool(target.prototype))
    return new (target as new () => LangChainTool)().invoke(args)
  if (typeof target === 'function') return (target as (args: JsonObject) => unknown)(args)
  throw new Error(
    `The module's export \`${exportName}\` is ${target === undefined ? 'missing' : 'neither a function nor a LangChain tool'}.`,
  )
}

function describe(thrown: unknown): string {
  const text = thrown instanceof Error ? thrown.message : typeof thrown === 'string' ? thrown : inspect(thrown)
  return text.replace(/data:text\/javascript\S*/g, 'the module') || 'The tool failed without a message.'
}

async function outcomeOf(request: WorkerRequest): Promise<Outcome> {
  try {
    const text = toJson(await perform(request)) ?? 'null'
    if (text.length > LIMITS.resultBytes)
      return { error: `The result is larger than the limit of ${megabytes(LIMITS.resultBytes)}.` }
    return { result: fromJson(text) as Json }
  } catch (error) {
    return { error: describe(error) }
  }
}

process.on('message', async (request: WorkerRequest) => {
  const outcome = await outcomeOf(request)
  reply({ ...outcome, logs: logs || undefined })
  logs = ''
})
process.on('uncaughtException', (error) => {
  reply({ crash: `The tool's code crashed: ${describe(error)}` }, () => process.exit(1))
})
