import type { ReactElement } from 'react'
import { NO_PARAMETERS } from '#shared/format/tool'
import { partsOf, type ToolProps } from '../../app/feature'
import { renderParts } from '../../app/slot'
import { JsonEditor } from '../../monaco/json-editor'
import { editTool } from '../../state/editing'

export function schemaPath(id: string): string {
  return `tools/${id}.schema.json`
}

export function SchemaView({ id, tool }: ToolProps): ReactElement {
  return (
    <JsonEditor
      label="JSON Schema"
      path={schemaPath(id)}
      minLines={8}
      maxLines={32}
      value={tool.parameters ?? NO_PARAMETERS}
      onChange={(schema) => editTool(id, ['parameters'], schema)}
    >
      {(mounted) => renderParts(partsOf('schemaAddons'), { id, tool, ...mounted })}
    </JsonEditor>
  )
}
