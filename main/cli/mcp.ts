import { messageOf } from '#shared/errors'
import { Engine } from '../engine/engine'
import { plain } from './terminal'

export interface McpFlags {
  variant?: string
  tool?: string[]
}

/** Serves until the client leaves. Standard output belongs to the protocol. */
export async function mcpCommand(engine: Engine, { variant, tool }: McpFlags): Promise<void> {
  const ending = new Promise<'left' | 'stopped'>((resolve) => {
    process.stdin.once('end', () => resolve('left'))
    for (const signal of ['SIGTERM', 'SIGINT']) process.once(signal, () => resolve('stopped'))
  })
  const serving = await engine.exports.serve({ variant, tools: tool }, process.stdin, process.stdout, (error) =>
    console.error(plain(`Still serving the tools as they were. ${messageOf(error)}`)),
  )
  if ((await ending) === 'left') await serving.drain()
  await serving.close()
}
