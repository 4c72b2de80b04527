import { useEffect, type ReactElement } from 'react'
import { sourceEdit, toolEdit } from '#shared/format/edits'
import { NO_PARAMETERS, parseCodeReference } from '#shared/format/tool'
import { own } from '#shared/json'
import { argumentsType } from '#shared/schema/typescript'
import type { BodyEditor, ToolProps } from '../../app/feature'
import { CodeEditor } from '../../monaco/code-editor'
import { edit, editTool } from '../../state/editing'
import { currentProject, useProject } from '../../state/project'
import { Button } from '../../ui/button'
import { Field, ParsedInput } from '../../ui/fields'
import { Notice } from '../../ui/notice'
import { declareArguments } from './typescript'

const STARTER_CODE = `export default async function run(args: Args) {
  return { received: args }
}
`

export const codeEditor: BodyEditor = {
  title: 'TypeScript',
  create: (project, id, tool) => [
    ...(own(project.sources, `tools/${id}.ts`) === undefined
      ? [sourceEdit(project, `tools/${id}.ts`, STARTER_CODE)]
      : []),
    toolEdit(project, id, { ...tool, code: `./${id}.ts` }),
  ],
  Component: CodeBody,
}

function CodeBody({ id, tool }: ToolProps): ReactElement {
  const { file } = parseCodeReference(tool.code ?? '')
  const source = useProject((project) => own(project.sources, file))
  const type = argumentsType(tool.parameters ?? NO_PARAMETERS)
  useEffect(() => declareArguments(type), [type])
  const write = (text: string): boolean => edit('Edit the code', [sourceEdit(currentProject(), file, text)])
  return (
    <>
      {source === undefined ? (
        <Notice
          tone="warning"
          actions={
            <Button isSmall onClick={() => write(STARTER_CODE)}>
              Create it
            </Button>
          }
        >{`There is no file \`${file}\` to show.`}</Notice>
      ) : (
        <CodeEditor label="Code" language="typescript" path={file} minLines={8} value={source} onChange={write} />
      )}
      <Field
        label="File"
        hint="`Args` is the type of the schema. The code may be async, and import from the project’s node_modules. Add `#name` for a named export."
      >
        <ParsedInput
          className="mono"
          isDeferred
          value={tool.code ?? ''}
          format={String}
          parse={(text) => (text ? { value: text } : { error: 'Needs a file.' })}
          onChange={(code) => editTool(id, ['code'], code)}
        />
      </Field>
    </>
  )
}
