import { useState, type ReactElement } from 'react'
import type { Case } from '#shared/format/case'
import { caseIdFor } from '#shared/import/names'
import { useToolIds } from '../../state/project'
import { Button } from '../../ui/button'
import { Dialog } from '../../ui/dialog'
import { Field, Select, TextArea, TextInput } from '../../ui/fields'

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
  const footer = (
    <>
      <Button variant="ghost" onClick={() => close(null)}>
        Cancel
      </Button>
      <Button variant="primary" type="submit">
        Create
      </Button>
    </>
  )
  return (
    <Dialog
      title="New case"
      footer={footer}
      onClose={() => close(null)}
      onSubmit={() => close({ id: name.trim() || caseIdFor(input), input, tool })}
    >
      <Field label="The user says">
        <TextArea
          placeholder="What would a user ask?"
          value={input}
          onChange={setInput}
          onKeyDown={(event) => {
            if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return
            event.preventDefault()
            event.currentTarget.form?.requestSubmit()
          }}
        />
      </Field>
      <Field label="The model should call">
        <Select value={tool} options={[...tools, { value: '', label: 'No tool' }]} onChange={setTool} />
      </Field>
      <Field label="Name">
        <TextInput placeholder={caseIdFor(input)} value={name} onChange={setName} />
      </Field>
    </Dialog>
  )
}
