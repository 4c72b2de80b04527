import type { ReactElement } from 'react'
import { count } from '#shared/text'
import { Field, NumberInput, TextArea, TextInput } from '../../ui/fields'
import { Disclosure } from '../../ui/page'
import type { HttpFormProps } from './form'

export function ResultFields({ http: { pick, template, maxChars }, set }: HttpFormProps): ReactElement {
  const summary = [
    pick ?? 'the whole reply',
    template && 'as text',
    maxChars && `cut to ${count(maxChars, 'character')}`,
  ]
  return (
    <Disclosure title="Result" detail={summary.filter(Boolean).join(', ')}>
      <div className="columns">
        <Field label="Part of the reply">
          <TextInput
            className="mono"
            placeholder="All of it, or data.items[0]"
            value={pick ?? ''}
            onChange={(path) => set('pick', path || undefined)}
          />
        </Field>
        <Field label="Most characters">
          <NumberInput
            isInteger
            min={1}
            placeholder="No limit"
            value={maxChars}
            onChange={(length) => set('maxChars', length)}
          />
        </Field>
      </div>
      <Field
        label="As text"
        hint="Fills `{{FIELD}}` from that part. A list gives a line for each `{{item}}`, counted by `{{index}}`."
      >
        <TextArea
          className="mono"
          placeholder="{{index}}. {{title}}: {{snippet}}"
          value={template ?? ''}
          onChange={(text) => set('template', text || undefined)}
        />
      </Field>
    </Disclosure>
  )
}
