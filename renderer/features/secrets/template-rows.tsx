import './secrets.css'
import { KeyRound } from 'lucide-react'
import type { ReactElement } from 'react'
import { bareSecretIn } from '#shared/format/secret-names'
import { askText } from '../../ui/ask'
import { Button } from '../../ui/button'
import { RecordEditor } from '../../ui/collections'
import { TextInput } from '../../ui/fields'
import { storeSecret } from './secret-input'
import { freeVariableName, newVariableMistake } from './variable-names'

interface TemplateRowsProps<Value> {
  title: string
  noun: string
  /** What the rows belong to, from which a new secret's name is suggested. */
  owner: string
  placeholder?: string
  value: Record<string, Value | string> | undefined
  onChange: (value: Record<string, Value | string> | undefined) => void
}

/** Headers, query parameters or variables, whose values may name secrets. A key typed in bare is offered a way out. */
export function TemplateRows<Value extends string | number | bigint | boolean = string>(
  props: TemplateRowsProps<Value>,
): ReactElement {
  const { title, noun, owner, placeholder, value, onChange } = props
  const moveOut = async (text: string, secret: string, set: (text: string) => void): Promise<void> => {
    const name = await askText({
      title: 'Make it a secret',
      label: 'Variable',
      action: 'Move the key',
      initial: await freeVariableName(owner),
      hint: 'The key leaves the project’s files, which keep only this name. The command line, or a system with no key store, needs it in `.env`.',
      check: newVariableMistake,
    })
    if (name === null) return
    await storeSecret(name, secret)
    set(text.replace(secret, `{{env.${name}}}`))
  }
  return (
    <div className="field" role="group" aria-label={title}>
      <span className="group-label">{title}</span>
      <RecordEditor
        noun={noun}
        blank=""
        value={value}
        onChange={onChange}
        renderValue={(item, set, key) => {
          const text = String(item)
          const secret = bareSecretIn(key, text)
          return (
            <>
              <TextInput
                className="mono"
                aria-label={`Value of ${key}`}
                placeholder={placeholder}
                value={text}
                onChange={set}
              />
              {secret && (
                <p className="row wrap tight small bare-secret">
                  <span className="toned" data-tone="warning">
                    This looks like a key, and goes into git.
                  </span>
                  <Button variant="link" isSmall icon={KeyRound} onClick={() => moveOut(text, secret, set)}>
                    Make it a secret
                  </Button>
                </p>
              )}
            </>
          )
        }}
      />
    </div>
  )
}
