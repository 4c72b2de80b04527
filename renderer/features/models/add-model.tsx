import { useState, type ReactElement } from 'react'
import type { ModelSettings } from '#shared/format/settings'
import { withValueAt } from '#shared/json'
import type { Preset } from '#shared/models/presets'
import { showDialog } from '../../ui/ask'
import { Dialog } from '../../ui/dialog'
import { TextField } from '../../ui/labelled-fields'
import { Notice } from '../../ui/notice'
import { addModel, freeModelId, modelIdMistake } from './actions'
import { ConnectionFields } from './connection-fields'
import { ConnectionTest } from './connection-test'

type Start = Omit<Preset, 'group' | 'settings'> & { settings: Partial<ModelSettings> }

/** Resolves to whether a model was added. */
export function askToAddModel(start: Start): Promise<boolean> {
  return showDialog((close) => <AddModelDialog start={start} close={close} />)
}

function AddModelDialog({ start, close }: { start: Start; close: (isAdded: boolean) => void }): ReactElement {
  const [typedId, setTypedId] = useState(() => freeModelId(start.id))
  const [model, setModel] = useState<ModelSettings>({ model: '', ...start.settings })
  const id = typedId.trim()
  const idMistake = id === '' ? 'Needs an ID.' : modelIdMistake(id)
  const isComplete = model.model !== '' && (!start.exampleUrl || model.baseUrl !== undefined)
  return (
    <Dialog
      title={`New model: ${start.title}`}
      size="medium"
      submit={{ label: 'Add model', isDisabled: !isComplete || idMistake !== undefined }}
      onClose={() => close(false)}
      onSubmit={() => addModel(id, model) && close(true)}
    >
      {start.hint && <Notice>{start.hint}</Notice>}
      <ConnectionFields
        id={id}
        model={model}
        exampleUrl={start.exampleUrl}
        set={(key, value) => setModel((current) => withValueAt(current, [key], value))}
      />
      <TextField
        label="ID"
        hint="Its name in this project, in results and after `--model`."
        error={idMistake}
        className="mono"
        value={typedId}
        onChange={setTypedId}
      />
      <ConnectionTest model={model} disabled={!isComplete} />
    </Dialog>
  )
}
