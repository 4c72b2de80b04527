import { categoryOf, type Definition } from '#shared/format/tool'
import type { OfferedTool } from '#shared/runs/applied-variant'
import { clip } from '#shared/text'

export const ROUTER_NAME = 'choose_category'

/** The one tool of the first stage of `routing: category`. It shows each tool by its name and first sentence only. */
export function routerDefinition(tools: OfferedTool[]): Definition {
  const categories = [...new Set(tools.map(({ tool }) => categoryOf(tool)))]
  const summary = ({ definition }: OfferedTool): string =>
    `${definition.name} (${clip(definition.description.split(/[.;](?:\s|$)|[。；\n]/)[0] ?? '', 100)})`
  const lines = categories.map(
    (category) =>
      `${category}: ${tools
        .filter(({ tool }) => categoryOf(tool) === category)
        .map(summary)
        .join(', ')}`,
  )
  return {
    name: ROUTER_NAME,
    description:
      'Opens a category of tools. Call it once for each category that the request needs, and answer directly if it needs none.',
    parameters: {
      type: 'object',
      properties: { category: { type: 'string', enum: categories, description: lines.join('\n') } },
      required: ['category'],
    },
  }
}
