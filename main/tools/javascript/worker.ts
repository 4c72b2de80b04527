// The child process in which the user's JavaScript runs. It contains crashes, and is no sandbox.
import { format, inspect } from 'node:util'
import { Worker } from 'node:worker_threads'
import { fromJson, toJson } from '#shared/json-text'
import { LIMITS, megabytes } from '#shared/limits'
import type { WorkerRequest } from '../worker-protocol'
import { Program } from './program'

/** More than is shown, so that the cut falls after the masking. */
const MOST_LOG_CHARACTERS = 16_000
const MOST_MEMORY = 1024 ** 3

let program = new Program()
let logs = ''

// Libraries that find `process.send` report to what they take for a process manager, and would be taken for replies.
const send = process.send!.bind(process) as (line: string, onSent?: () => void) => void
process.send = undefined
const exit = process.exit.bind(process)

// Opened now, so that they are not taken for something that a trial left open.
void [process.stdin, process.stdout, process.stderr]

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

async function perform(request: WorkerRequest): Promise<{ mcp: object } | { result: unknown }> {
  if (request.kind === 'load') return { result: await program.load(request) }
  if (request.kind === 'list') return { result: await program.list(request.path, request.factory) }
  if (request.kind !== 'reset') return program.call(request)
  const isClean = await program.end()
  program = new Program()
  return { result: isClean }
}

function describe(thrown: unknown): string {
  const text = thrown instanceof Error ? thrown.message : typeof thrown === 'string' ? thrown : inspect(thrown)
  return text || 'The tool failed without a message.'
}

async function answer(request: WorkerRequest): Promise<string> {
  try {
    const text = toJson({ ...(await perform(request)), logs })
    if (text.length > LIMITS.resultBytes + logs.length)
      throw new Error(`The result is larger than the limit of ${megabytes(LIMITS.resultBytes)}.`)
    return text
  } catch (error) {
    return toJson({ error: describe(error), logs })
  }
}

process.on('message', async (line: string) => {
  const request = fromJson(line) as WorkerRequest
  send(await answer(request))
  logs = ''
})
process.on('uncaughtException', (error) => {
  send(toJson({ crash: `The tool's code crashed: ${describe(error)}` }), () => exit(1))
})
// What it printed last is most often the reason, such as a variable that is not set.
process.on('exit', (status) => {
  const lastLine = logs.length < MOST_LOG_CHARACTERS ? logs.trim().split('\n').at(-1) : ''
  if (lastLine) send(toJson({ crash: `The tool's code exited with status ${status} before it returned. ${lastLine}` }))
})
