import type { Case } from '../format/case'
import type { Link } from '../format/link'
import type { McpServer } from '../format/settings'
import type { Tool } from '../format/tool'
import type { Table } from './columns'

export const FORMAT_NAMES = {
  openai: 'OpenAI tools',
  'openai-responses': 'OpenAI Responses tools',
  anthropic: 'Anthropic tools',
  gemini: 'Gemini tools',
  mcp: 'MCP tools',
  conversations: 'Requests and conversations',
  'mcp-server': 'MCP server',
  openapi: 'OpenAPI',
  module: 'LangChain module',
  python: 'LangChain module in Python',
  csv: 'CSV',
  records: 'JSON records',
  bfcl: 'BFCL',
} as const

export type ImportFormat = keyof typeof FORMAT_NAMES

/** An item that cannot come in. `where` is its place in the source, such as `line 7` or `GET /pets`. */
export interface BadItem {
  where: string
  message: string
}

/** What a source holds, in the project's format, before it meets a project. */
export interface Found {
  format: ImportFormat
  /** By IDs that can name files. */
  tools: Record<string, Tool>
  /** They name a tool by its ID in `tools`, or else by the ID or name that it has in the project. */
  cases: Case[]
  bad: BadItem[]
  /** What was changed or assumed on the way, each as a sentence. */
  notes: string[]
  /** The server that the tools' `mcp` bodies name. */
  server?: { name: string; settings: McpServer }
  table?: Table
  /** The absolute paths of all the user's files that the definitions depend on. */
  inputs?: string[]
  /** Set where the tools can be read again, and so are linked. `files` has each tool's file, by its ID. */
  origin?: Pick<Link, 'from' | 'baseUrl' | 'instructions'> & { files: Record<string, string> }
}
