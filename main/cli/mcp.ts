import { messageOf } from '#shared/errors'
import { plain } from './terminal'
import { withEngine } from './with-engine'

export interface McpFlags {
  variant?: string
  tool?: string[]
}

/** Serves until the client leaves. Standard output belongs to the protocol. */
export function mcpCommand(dir: string, { variant, tool }: McpFlags): Promise<void> {
  return withEngine(dir, async (engine) => {
    const ending = new Promise<'left' | 'stopped'>((resolve) => {
      process.stdin.once('end', () => resolve('left'))
      for (const signal of ['SIGTERM', 'SIGINT']) process.once(signal, () => resolve('stopped'))
    })
    const serving = await engine.exports.serve({ variant, tools: tool }, process.stdin, process.stdout, (error) =>
      console.error(plain(`Still serving the tools as they were. ${messageOf(error)}`)),
    )
    if ((await ending) === 'left') await serving.drain()
    await serving.close()
  })
}
