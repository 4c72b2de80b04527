import { RotateCcw, Wrench } from 'lucide-react'
import { useState, type ReactElement } from 'react'
import { definitionOf, type Definition, type Tool } from '#shared/format/tool'
import type { Overlay, Variant } from '#shared/format/variant'
import { own } from '#shared/json'
import { overlayTool } from '#shared/runs/applied-variant'
import { reword, withOverlay } from '#shared/variants/overlay'
import { DiffEditor } from '../../monaco/diff-editor'
import { useProject } from '../../state/project'
import { Button } from '../../ui/button'
import { FieldError, Select } from '../../ui/fields'
import { Empty, Notice } from '../../ui/notice'
import { Section } from '../../ui/page'
import { editVariant, openVariant } from '../../state/variants'
import { DescriptionFailures } from '../results/editor-failures'
import { ParameterWording } from './parameter-wording'
import { Sides } from './sides'

interface Props {
  name: string
  variant: Variant
}

export function ToolWording({ name, variant, chosen }: Props & { chosen: string | undefined }): ReactElement {
  const tools = useProject((project) => project.tools)
  const reworded = Object.keys(variant.tools ?? {})
  // Held, so that taking the last change back does not switch to another tool.
  const [first] = useState(reworded[0])
  const id = [chosen, first, ...Object.keys(tools)].find((other) => other !== undefined && own(tools, other))
  if (id === undefined) return <Empty icon={Wrench} title="No tool to reword" hint="Add a tool in the sidebar first." />
  const options = Object.keys(tools)
    .sort()
    .map((value) => ({ value, label: reworded.includes(value) ? `${value} (reworded)` : value }))
  return (
    <>
      <div className="row wrap">
        <Select
          aria-label="Tool"
          className="variant-tool"
          value={id}
          options={options}
          onChange={(next) => openVariant(name, next)}
        />
        {reworded.some((other) => other !== id) && <span className="muted small">Also reworded:</span>}
        {reworded
          .filter((other) => other !== id)
          .map((other) => (
            <Button key={other} variant="link" isSmall onClick={() => openVariant(name, other)}>
              {other}
            </Button>
          ))}
        <span className="grow" />
        <Button
          variant="ghost"
          isSmall
          icon={RotateCcw}
          disabled={!reworded.includes(id)}
          onClick={() => editVariant(name, (current) => withOverlay(current, id, {}))}
        >
          Reset this tool
        </Button>
      </div>
      <OverlayEditor key={id} name={name} variant={variant} id={id} tool={tools[id]!} />
    </>
  )
}

function OverlayEditor({ name, variant, id, tool }: Props & { id: string; tool: Tool }): ReactElement {
  const overlay = own(variant.tools, id) ?? {}
  const original = definitionOf(id, tool)
  const reworded = definitionOf(id, overlayTool(tool, overlay))
  const editOverlay = (change: (current: Overlay) => Overlay): void =>
    editVariant(name, (current) => withOverlay(current, id, change(own(current.tools, id) ?? {})))
  const set = (change: Partial<Definition>): void => editOverlay((current) => reword(id, tool, current, change))
  return (
    <div className="stack variant-wording">
      <Sides name={name} />
      <Section title="Description" reveal="description">
        <DiffEditor
          label="Description"
          language="plaintext"
          minLines={4}
          original={original.description}
          value={reworded.description}
          onChange={(description) => set({ description })}
        />
        <DescriptionFailures id={id} tool={tool} />
      </Section>
      <Section title="Name">
        <DiffEditor
          label="Name"
          language="plaintext"
          minLines={1}
          original={original.name}
          value={reworded.name}
          onChange={(text) => set({ name: text.replace(/[\r\n]/g, '') })}
        />
        {reworded.name === '' && <FieldError message="A tool needs a name." />}
      </Section>
      <ParameterWording
        id={id}
        tool={tool}
        draftKey={`variants/${name}/${id}.schema.json`}
        original={original.parameters}
        value={reworded.parameters}
        renameArgs={overlay.renameArgs}
        onChange={(parameters) => set({ parameters })}
        editOverlay={editOverlay}
      />
      {overlay.fixtures && (
        <Notice>This variant also gives the tool fixtures of its own. Edit as YAML shows them.</Notice>
      )}
    </div>
  )
}
