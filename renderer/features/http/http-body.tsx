import './http.css'
import type { ReactElement } from 'react'
import { toolEdit } from '#shared/format/edits'
import { NO_PARAMETERS } from '#shared/format/tool'
import { cursorAt, propertiesOf, typeOf } from '#shared/schema/navigate'
import type { BodyEditor, ToolProps } from '../../app/feature'
import { editTool } from '../../state/editing'
import { FailureFields } from './failure-fields'
import type { HttpFormProps } from './form'
import { RequestFields } from './request-fields'
import { ResultFields } from './result-fields'
import { CacheAndLimitFields } from './cache-and-limit-fields'

function HttpForm({ id, tool }: ToolProps): ReactElement {
  const form: HttpFormProps = {
    id,
    http: tool.http!,
    effects: tool.effects,
    parameters: propertiesOf(cursorAt(tool.parameters ?? NO_PARAMETERS)).map(([name, schema]) => ({
      name,
      type: typeOf(schema),
    })),
    set: (key, value) => editTool(id, ['http', key], value),
  }
  return (
    <>
      <RequestFields {...form} />
      <div className="list-box http-more">
        <ResultFields {...form} />
        <FailureFields {...form} />
        <CacheAndLimitFields {...form} />
      </div>
    </>
  )
}

export const httpEditor: BodyEditor = {
  title: 'HTTP',
  create: (project, id, tool) => [toolEdit(project, id, { ...tool, http: { url: '' } })],
  Component: HttpForm,
}
