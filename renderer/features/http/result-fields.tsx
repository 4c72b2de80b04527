import type { ReactElement } from 'react'
import { count } from '#shared/text'
import { CountField, OptionalTextField } from '../../ui/labelled-fields'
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
        <OptionalTextField
          label="Part of the reply"
          className="mono"
          placeholder="All of it, or data.items[0]"
          value={pick}
          onChange={(path) => set('pick', path)}
        />
        <CountField
          label="Most characters"
          unset="No limit"
          value={maxChars}
          onChange={(length) => set('maxChars', length)}
        />
      </div>
      <OptionalTextField
        label="As text"
        hint="Fills `{{FIELD}}` from that part. A list gives a line for each `{{item}}`, counted by `{{index}}`."
        isMultiline
        className="mono"
        placeholder="{{index}}. {{title}}: {{snippet}}"
        value={template}
        onChange={(text) => set('template', text)}
      />
    </Disclosure>
  )
}
