import './parameter-form.css'
import { SlidersHorizontal, Trash2 } from 'lucide-react'
import { useState, type ReactElement, type ReactNode } from 'react'
import { moveParameter } from '#shared/refactor/refactor'
import { NO_PARAMETERS } from '#shared/format/tool'
import { isObject, valueAt, withValueAt, type JsonObject, type Path } from '#shared/json'
import { uniqueName } from '#shared/names'
import { FORM_KEYWORDS, hiddenKeywords, withRequired, withType, writtenType } from '#shared/schema/form'
import { count, listNames } from '#shared/text'
import { partsOf, type ToolProps } from '../../app/feature'
import { renderParts } from '../../app/slot'
import { dropDraft, useDraft } from '../../state/drafts'
import { edit, editTool } from '../../state/editing'
import { currentProject } from '../../state/project'
import { AddButton, IconButton } from '../../ui/button'
import { KeyInput } from '../../ui/collections'
import { Checkbox, Select, TextArea } from '../../ui/fields'
import { Notice } from '../../ui/notice'
import { Hint } from '../../ui/text'
import { Constraints, ConstraintSummary } from './constraints'
import { schemaPath } from './schema-view'

/** One schema within a tool's parameters. */
interface Place extends ToolProps {
  path: Path
  /** The argument that it describes, as in `filters.tags`. */
  keys: string[]
}

function schemaAt({ tool, path }: Place): JsonObject {
  const node = valueAt(tool.parameters ?? NO_PARAMETERS, path)
  return isObject(node) ? node : {}
}

function setSchema({ id, tool, path }: Place, node: JsonObject): void {
  editTool(id, ['parameters'], withValueAt(tool.parameters ?? NO_PARAMETERS, path, node))
}

export function ParameterForm({ id, tool }: ToolProps): ReactElement {
  const hasDraft = useDraft(schemaPath(id)) !== undefined
  const root = { id, tool, path: [], keys: [] }
  return (
    <>
      {hasDraft && (
        <Notice tone="warning" actions={[{ label: 'Discard it', run: () => dropDraft(schemaPath(id)) }]}>
          The JSON Schema view holds an unfinished edit. Finish it there, or discard it, to use the form.
        </Notice>
      )}
      <fieldset className="stack tight" disabled={hasDraft}>
        {renderParts(partsOf('parameterAddons'), { id, tool, path: [] })}
        <Properties {...root} />
        <Hidden node={schemaAt(root)} />
      </fieldset>
    </>
  )
}

function Properties(place: Place): ReactElement {
  const node = schemaAt(place)
  const keys = Object.keys(isObject(node.properties) ? node.properties : {})
  const add = (): void => {
    const key = uniqueName('parameter', keys, '_')
    setSchema(place, withRequired(withValueAt(node, ['properties', key], { type: 'string' }), key, true))
  }
  return (
    <div className="stack tight">
      {keys.length > 0 && (
        <div className="list-box">
          {keys.map((key, index) => (
            <Property key={index} parent={place} name={key} siblings={keys} />
          ))}
        </div>
      )}
      {keys.length === 0 && place.keys.length === 0 && <p className="muted">This tool takes no arguments.</p>}
      <AddButton onClick={add}>
        {place.keys.length > 0 ? `Add a key to ${place.keys.at(-1)}` : 'Add parameter'}
      </AddButton>
    </div>
  )
}

function Property({ parent, name, siblings }: { parent: Place; name: string; siblings: string[] }): ReactElement {
  const [isOpen, setOpen] = useState(false)
  const { id, tool } = parent
  const place = { id, tool, path: [...parent.path, 'properties', name], keys: [...parent.keys, name] }
  const [node, parentNode, label] = [schemaAt(place), schemaAt(parent), place.keys.join('.')]
  const rename = (to: string): boolean =>
    edit(`Rename ${label}`, moveParameter(currentProject(), id, { from: place.keys, to }))
  const remove = (): void => {
    const edits = moveParameter(currentProject(), id, { from: place.keys, to: null })
    const cases = edits.filter(({ kind }) => kind === 'case').length
    const announce = cases > 0 ? `Removed \`${label}\`, also from ${count(cases, 'case')}.` : undefined
    edit(`Remove ${label}`, edits, { announce })
  }
  return (
    <div className="parameter" data-reveal={`parameter:${label}`}>
      <div className="row top">
        <div className="grow">
          <KeyInput aria-label={`Name of ${label}`} value={name} taken={siblings} onChange={rename} />
        </div>
        <TypeSelect place={place} label={`Type of ${label}`} />
        <Checkbox
          label="Required"
          aria-label={`Required: ${label}`}
          value={Array.isArray(parentNode.required) && parentNode.required.includes(name)}
          onChange={(isRequired) => setSchema(parent, withRequired(parentNode, name, isRequired))}
        />
        <div className="row tight">
          <IconButton
            icon={SlidersHorizontal}
            label={`Default and limits of ${label}`}
            aria-expanded={isOpen}
            data-state={isOpen ? 'open' : undefined}
            onClick={() => setOpen(!isOpen)}
          />
          <IconButton icon={Trash2} label={`Remove ${label}`} onClick={remove} />
        </div>
      </div>
      <TextArea
        aria-label={`Description of ${label}`}
        placeholder="What it means, and its format, unit or range"
        value={typeof node.description === 'string' ? node.description : ''}
        onChange={(text) => setSchema(place, withValueAt(node, ['description'], text || undefined))}
      />
      <Details place={place} isOpen={isOpen} onOpen={() => setOpen(true)} />
    </div>
  )
}

/** All that follows a schema's type and description: its limits, and the schemas inside it. */
function Details({ place, isOpen, onOpen }: { place: Place; isOpen: boolean; onOpen: () => void }): ReactElement {
  const node = schemaAt(place)
  const type = writtenType(node)
  const items = { ...place, path: [...place.path, 'items'] }
  return (
    <>
      {isOpen ? (
        <Constraints node={node} onChange={(next) => setSchema(place, next)} />
      ) : (
        <ConstraintSummary node={node} onClick={onOpen} />
      )}
      <Hidden node={node} />
      {renderParts(partsOf('parameterAddons'), { id: place.id, tool: place.tool, path: place.path })}
      {type === 'object' && (
        <div className="nested">
          <Properties {...place} />
        </div>
      )}
      {type === 'array' && (node.items === undefined || isObject(node.items)) && (
        <div className="nested stack tight">
          <div className="row">
            <span className="muted small">Each item is</span>
            <TypeSelect place={items} label={`Type of the items of ${place.keys.join('.')}`} />
          </div>
          <Details place={items} isOpen={isOpen} onOpen={onOpen} />
        </div>
      )}
    </>
  )
}

function TypeSelect({ place, label }: { place: Place; label: string }): ReactElement {
  const node = schemaAt(place)
  const unnamed = ['$ref', 'oneOf', 'anyOf', 'allOf'].find((keyword) => keyword in node) ?? 'any'
  const shown = node.type === undefined ? (writtenType(node) ?? unnamed) : [node.type].flat().map(String).join(' or ')
  return (
    <Select
      className="type-select"
      aria-label={label}
      value={shown}
      options={[...FORM_KEYWORDS.keys()]}
      onChange={(type) => setSchema(place, withType(node, type))}
    />
  )
}

function Hidden({ node }: { node: JsonObject }): ReactNode {
  // Frameworks add these two by themselves, and Pydantic does so to every parameter.
  const keywords = hiddenKeywords(node).filter((keyword) => keyword !== '$schema' && keyword !== 'title')
  return keywords.length > 0 && <Hint text={`Also has ${listNames(keywords)}, kept as written in the JSON Schema.`} />
}
