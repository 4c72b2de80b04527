import { useState, type ReactElement } from 'react'
import type { Case } from '#shared/format/case'
import { caseIdFor } from '#shared/import/names'
import { useToolIds } from '../../state/project'
import { Dialog } from '../../ui/dialog'
import { Field, onEnter, Select, TextArea } from '../../ui/fields'
import { TextField } from '../../ui/labelled-fields'

export interface NewCase extends Pick<Case, 'id' | 'input'> {
  /** Empty where no call is expected. */
  tool: string
}

export function NewCaseDialog(props: { tool: string; close: (answer: NewCase | null) => void }): ReactElement {
  const { close } = props
  const [input, setInput] = useState('')
  const [tool, setTool] = useState(props.tool)
  const [name, setName] = useState('')
  const tools = useToolIds()
  return (
    <Dialog
      title="New case"
      submit={{ label: 'Create' }}
      onClose={() => close(null)}
      onSubmit={() => close({ id: name.trim() || caseIdFor(input), input, tool })}
    >
      <Field label="The user says">
        <TextArea
          placeholder="What would a user ask?"
          value={input}
          onChange={setInput}
          onKeyDown={onEnter((box) => box.form?.requestSubmit())}
        />
      </Field>
      <Field label="The model should call">
        <Select value={tool} options={[...tools, { value: '', label: 'No tool' }]} onChange={setTool} />
      </Field>
      <TextField label="Name" placeholder={caseIdFor(input)} value={name} onChange={setName} />
    </Dialog>
  )
}
