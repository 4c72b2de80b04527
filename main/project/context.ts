import type { Tool as McpTool } from '@modelcontextprotocol/client'
import type { Project } from '#shared/format/project'
import type { Secrets } from '../system/secrets'

/** What an MCP server says of itself. */
export interface ServerOffer {
  name?: string
  instructions?: string
  tools: McpTool[]
}

/** What tools and models need of an open project. */
export interface ProjectContext {
  readonly dir: string
  readonly project: Project
  readonly secrets: Secrets
  /** `action` completes the sentence "Trust this folder to …". */
  requireTrust(action: string): void
  /** Called whenever a body connects to one of `mcpServers`. */
  onServerRead?(name: string, offer: ServerOffer): void
}
