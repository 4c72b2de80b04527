// The engine runs on a thread of its own. Its libraries set globals, and must neither change the caller's nor be
// steered by them: a test's fake timers, say, or the tracing of the caller's own LangChain.
import { once } from 'node:events'
import { resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { Worker } from 'node:worker_threads'
import type * as Library from '#shared/api/library.d'
import { UserError } from '#shared/errors'
import { packagePath } from '../system/paths'
import type { Operations, Reply, Request } from './thread'

export const openProject: typeof Library.openProject = async (folder) => {
  const dir = resolve(folder instanceof URL ? fileURLToPath(folder) : folder)
  const thread = new Worker(packagePath('out/main/library-thread.js'), { workerData: dir, execArgv: [] })
  const stop = (): void => thread.postMessage('stop')
  let queue: Promise<unknown> = Promise.resolve()
  let closing: Promise<void> | undefined

  const ask = async <Name extends keyof Operations>(
    name: Name,
    { signal, ...options }: Library.RunOptions & Library.LintOptions = {},
  ): Promise<Awaited<ReturnType<Operations[Name]>>> => {
    if (closing && name !== 'close') throw new UserError(`${dir} has been closed.`, { code: 'no-project' })
    signal?.throwIfAborted()
    signal?.addEventListener('abort', stop)
    thread.ref()
    try {
      thread.postMessage({ name, options, env: { ...process.env } } satisfies Request)
      const [reply] = (await once(thread, 'message')) as [Reply]
      if ('error' in reply) throw new UserError(reply.error.message, reply.error)
      return reply.value as Awaited<ReturnType<Operations[Name]>>
    } finally {
      signal?.removeEventListener('abort', stop)
      // A project that is left open must not keep the program from ending.
      thread.unref()
    }
  }
  const inTurn: typeof ask = (name, options) => {
    const answer = queue.then(() => ask(name, options))
    queue = answer.catch(() => {})
    return answer
  }
  const close = (): Promise<void> => {
    stop()
    return (closing ??= inTurn('close').finally(() => thread.terminate()))
  }

  await inTurn('open').catch((error: unknown) => thread.terminate().then(() => Promise.reject(error)))
  return {
    dir,
    run: (options) => inTurn('run', options),
    compare: (options) => inTurn('compare', options),
    lint: (options) => inTurn('lint', options),
    close,
  }
}
