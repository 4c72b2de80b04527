import { useEffect, type ReactElement } from 'react'
import { sourceEdit, toolEdit } from '#shared/format/edits'
import { NO_PARAMETERS, parseCodeReference } from '#shared/format/tool'
import { own } from '#shared/json'
import { argumentsType } from '#shared/schema/typescript'
import type { BodyEditor, ToolProps } from '../../app/feature'
import { CodeEditor } from '../../monaco/code-editor'
import { edit, editSettings, editTool } from '../../state/editing'
import { currentProject, useProject } from '../../state/project'
import { Field, ParsedInput, Select } from '../../ui/fields'
import { Notice } from '../../ui/notice'
import { declareArguments } from './typescript'

const STARTER_CODE = `export default async function run(args: Args) {
  return { received: args }
}
`

const STARTER_PYTHON = `def run(**args):
    return {"received": args}
`

const TYPESCRIPT_HINT =
  '`Args` is the type of the schema. Add `#name` for a named export. For Python, write `./my_tool.py#run`.'
const PYTHON_HINT = 'After `#` comes the name of a function or a tool. A function gets the arguments by keyword.'

export const codeEditor: BodyEditor = {
  title: 'Code',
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
  const isPython = /\.py$/i.test(file)
  const write = (text: string): boolean => edit('Edit the code', [sourceEdit(currentProject(), file, text)])
  return (
    <>
      {source === undefined ? (
        <Notice
          tone="warning"
          actions={[{ label: 'Create it', run: () => write(isPython ? STARTER_PYTHON : STARTER_CODE) }]}
        >{`There is no file \`${file}\` to show.`}</Notice>
      ) : (
        <CodeEditor
          label="Code"
          language={isPython ? 'python' : 'typescript'}
          path={file}
          minLines={8}
          value={source}
          onChange={write}
        />
      )}
      <Field label="File" hint={isPython ? PYTHON_HINT : TYPESCRIPT_HINT}>
        <ParsedInput
          className="mono"
          isDeferred
          value={tool.code ?? ''}
          format={String}
          parse={(text) => (text ? { value: text } : { error: 'Needs a file.' })}
          onChange={(code) => editTool(id, ['code'], code)}
        />
      </Field>
      {isPython && <InterpreterField />}
      <Field label="State" hint="What the code keeps in its variables. The tools of one trial or chat always share it.">
        <Select
          value={tool.state ?? 'fresh'}
          options={[
            { value: 'fresh', label: 'Fresh for each trial' },
            { value: 'shared', label: 'Shared by all trials' },
          ]}
          onChange={(state) => editTool(id, ['state'], state === 'shared' ? state : undefined)}
        />
      </Field>
    </>
  )
}

function InterpreterField(): ReactElement {
  const python = useProject((project) => project.settings.python)
  return (
    <Field
      label="Python interpreter"
      hint="For the whole project. Left empty: the active virtual environment, the nearest `.venv`, or `python3`."
    >
      <ParsedInput
        className="mono"
        isDeferred
        value={python ?? ''}
        format={String}
        parse={(text) => ({ value: text.trim() })}
        onChange={(path) => editSettings(['python'], path || undefined)}
      />
    </Field>
  )
}
