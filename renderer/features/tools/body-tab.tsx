import type { ReactElement } from 'react'
import { toolEdit } from '#shared/format/edits'
import {
  BODY_KINDS,
  bodyKindOf,
  DEFAULT_TOOL_TIMEOUT_MS,
  withoutBody,
  type BodyKind,
  type Tool,
} from '#shared/format/tool'
import { partsOf, type BodyEditor, type ToolProps } from '../../app/feature'
import { renderParts } from '../../app/slot'
import { edit, editTool } from '../../state/editing'
import { call } from '../../state/engine'
import { currentProject } from '../../state/project'
import { Checkbox, type Option } from '../../ui/fields'
import { CountField } from '../../ui/labelled-fields'
import { Notice } from '../../ui/notice'
import { Disclosure, PageBody, Section } from '../../ui/page'
import { Segmented } from '../../ui/tabs'
import { attempt } from '../../ui/toast'
import { codeEditor } from '../bodies/code-body'
import { fixturesEditor } from '../bodies/fixtures-body'
import { bodySetAside, setBodyAside } from '../bodies/set-aside'
import { TryIt } from '../bodies/try-it'
import { httpEditor } from '../http/http-body'
import { mcpEditor } from '../mcp/mcp-body'
import { EffectsField } from './effects-field'

const BODY_EDITORS: Record<BodyKind, BodyEditor> = {
  fixtures: fixturesEditor,
  code: codeEditor,
  http: httpEditor,
  mcp: mcpEditor,
}

const KINDS: Option<BodyKind | 'none'>[] = [
  { value: 'none', label: 'None' },
  ...BODY_KINDS.map((value) => ({ value, label: BODY_EDITORS[value].title })),
]

/** A tool has one body. The one that it leaves is remembered, so that switching back loses nothing. */
async function switchBody(id: string, tool: Tool, kind: BodyKind | 'none'): Promise<void> {
  const editor = kind === 'none' ? undefined : BODY_EDITORS[kind]
  await setBodyAside(id, tool)
  const file = `tools/${id}.ts`
  const onDisk = kind === 'code' ? await call('project.readFile', { file }) : null
  const project = currentProject()
  const remembered = editor && bodySetAside(id, tool, kind)
  const restored = { ...withoutBody(tool), ...remembered }
  const withFile = onDisk === null ? project : { ...project, sources: { ...project.sources, [file]: onDisk } }
  edit(
    'Change the body',
    editor && remembered === undefined ? editor.create(withFile, id, restored) : [toolEdit(project, id, restored)],
  )
}

export function BodyTab({ id, tool }: ToolProps): ReactElement {
  const kind = bodyKindOf(tool)
  const editor = kind && BODY_EDITORS[kind]
  return (
    <PageBody>
      <Section
        title="When it is called"
        actions={
          <Segmented
            label="Kind of body"
            value={kind ?? 'none'}
            options={KINDS}
            onChange={(chosen) => void attempt(() => switchBody(id, tool, chosen))}
          />
        }
      >
        <div className="stack" data-reveal="body">
          {editor ? (
            <editor.Component id={id} tool={tool} />
          ) : (
            <Notice>
              With no body the tool returns `ok`, which is enough to test its description. Pick a body to test what the
              model makes of a result.
            </Notice>
          )}
          {renderParts(partsOf('bodyAddons'), { id, tool })}
        </div>
      </Section>
      <EffectsField id={id} tool={tool} />
      <Section title="Try it" hint="Calls the tool alone, with no model.">
        <TryIt id={id} tool={tool} />
      </Section>
      <Disclosure title="Options" startsOpen={tool.timeoutMs !== undefined || tool.returnDirect}>
        <div className="columns">
          <CountField
            label="Time limit of a call, in ms"
            unset={DEFAULT_TOOL_TIMEOUT_MS}
            value={tool.timeoutMs}
            onChange={(value) => editTool(id, ['timeoutMs'], value)}
          />
          <span />
        </div>
        <Checkbox
          label="The result is the final answer, with no further turn"
          value={tool.returnDirect}
          onChange={(isOn) => editTool(id, ['returnDirect'], isOn || undefined)}
        />
      </Disclosure>
    </PageBody>
  )
}
