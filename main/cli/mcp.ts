import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'
import { messageOf } from '#shared/errors'
import { createMcpServer } from '../export/mcp-server'
import { watchProject } from '../project/watch'
import { plain } from './terminal'
import { refuseMistakes, withWorkspace } from './workspace'

export interface McpFlags {
  variant?: string
  tool?: string[]
}

/** Serves until the client leaves. Standard output belongs to the protocol. */
export function mcpCommand(dir: string, { variant, tool }: McpFlags): Promise<void> {
  return withWorkspace(dir, async (workspace) => {
    const refuseBroken = (): void => refuseMistakes(workspace, variant ? [variant] : [], false)
    refuseBroken()
    const { server, reload, drain } = createMcpServer(workspace, { variant, tools: tool })
    const stopWatching = watchProject(workspace.folder, async () => {
      try {
        refuseBroken()
        await reload()
      } catch (error) {
        console.error(plain(`Still serving the tools as they were. ${messageOf(error)}`))
      }
    })
    await new Promise((resolve, reject) => {
      process.stdin.once('end', () => resolve(drain()))
      process.once('SIGTERM', resolve).once('SIGINT', resolve)
      server.connect(new StdioServerTransport()).catch(reject)
    })
    await server.close()
    await stopWatching()
  })
}
