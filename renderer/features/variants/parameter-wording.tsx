import { useState, type ReactElement } from 'react'
import type { Overlay } from '#shared/format/variant'
import { own, toPointer, valueAt, withValueAt, type JsonObject, type Path } from '#shared/json'
import { toJson } from '#shared/json-text'
import { walkSchema } from '#shared/schema/navigate'
import { showArgumentAs } from '#shared/variants/overlay'
import type { ToolProps } from '../../app/feature'
import { DiffEditor } from '../../monaco/diff-editor'
import { useJsonText } from '../../monaco/json-editor'
import { TextInput } from '../../ui/fields'
import { Disclosure, Section } from '../../ui/page'
import { Segmented } from '../../ui/tabs'
import { ParameterFailures } from '../results/editor-failures'

/** Each open parameter is an editor of its own, so a long list starts folded. */
const MOST_OPEN = 6
const VIEWS = [
  { value: 'descriptions', label: 'Descriptions' },
  { value: 'schema', label: 'JSON Schema' },
]

interface Props extends ToolProps {
  draftKey: string
  original: JsonObject
  value: JsonObject
  renameArgs: Overlay['renameArgs']
  onChange: (parameters: JsonObject) => void
  editOverlay: (change: (overlay: Overlay) => Overlay) => void
}

export function ParameterWording(props: Props): ReactElement {
  const [view, setView] = useState('descriptions')
  const paths = [...walkSchema(props.value)].map(({ path }) => path).filter((path) => path.at(-2) === 'properties')
  return (
    <Section
      title="Parameters"
      actions={<Segmented label="View of the parameters" value={view} options={VIEWS} onChange={setView} />}
    >
      {view === 'schema' ? (
        <SchemaDiff {...props} />
      ) : (
        paths.map((path) => (
          <Parameter key={toPointer(path)} {...props} path={path} startsOpen={paths.length <= MOST_OPEN} />
        ))
      )}
      {view !== 'schema' && paths.length === 0 && (
        <p className="muted">This tool has no parameters. Add some under JSON Schema.</p>
      )}
    </Section>
  )
}

function SchemaDiff({ draftKey, original, value, onChange }: Props): ReactElement {
  const { text, setText, notice } = useJsonText({ path: draftKey, value, onChange })
  return (
    <>
      <DiffEditor
        label="JSON Schema"
        language="json"
        minLines={8}
        maxLines={32}
        original={toJson(original, 2)}
        value={text}
        onChange={setText}
      />
      {notice}
    </>
  )
}

function Parameter(props: Props & { path: Path; startsOpen: boolean }): ReactElement {
  const { id, tool, original, value, renameArgs, onChange, editOverlay, path, startsOpen } = props
  const label = path.filter((_, index) => ['properties', '$defs'].includes(String(path[index - 1]))).join('.')
  const descriptionPath = [...path, 'description']
  const [before, after] = [original, value].map((schema) => String(valueAt(schema, descriptionPath) ?? ''))
  const shownAs = path.length === 2 ? own(renameArgs, label) : undefined
  return (
    <div className="variant-parameter">
      <Disclosure title={label} startsOpen={startsOpen || before !== after}>
        <DiffEditor
          label={`Description of ${label}`}
          language="plaintext"
          minLines={1}
          original={before!}
          value={after!}
          onChange={(text) => onChange(withValueAt(value, descriptionPath, text || undefined))}
        />
      </Disclosure>
      <ParameterFailures id={id} tool={tool} path={path} />
      {path.length === 2 && (
        <ShownAs
          name={label}
          value={shownAs}
          onChange={(shown) => editOverlay((overlay) => showArgumentAs(overlay, label, shown))}
        />
      )}
    </div>
  )
}

function ShownAs({
  name,
  value = '',
  onChange,
}: {
  name: string
  value?: string
  onChange: (shown: string) => void
}): ReactElement {
  // On the way to `city_name` the text passes `city`, which is no renaming and is not stored.
  const [isOwnName, setOwnName] = useState(false)
  const type = (text: string): void => {
    setOwnName(text === name)
    onChange(text.trim())
  }
  return (
    <label
      className="row variant-shown-as muted small"
      title="The model sees this name. Cases and the body keep the old one."
    >
      Shown as
      <TextInput
        className="mono"
        aria-label={`${name}, shown as`}
        placeholder={name}
        value={value || (isOwnName ? name : '')}
        onChange={type}
      />
    </label>
  )
}
