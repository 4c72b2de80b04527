import { toolEdit } from '#shared/format/edits'
import type { Feature } from '../../app/feature'
import { McpBody } from './mcp-body'

export const feature: Feature = {
  bodyEditors: [
    {
      id: 'mcp',
      title: 'MCP',
      order: 40,
      create: (project, id, tool) => [
        toolEdit(project, id, { ...tool, mcp: { server: Object.keys(project.settings.mcpServers ?? {})[0] ?? '' } }),
      ],
      Component: McpBody,
    },
  ],
}
