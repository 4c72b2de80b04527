import './secrets.css'
import { Fragment, type ReactElement } from 'react'
import { secretsNamedIn } from '#shared/format/secret-names'
import { SecretInput } from './secret-input'

/** A row for each variable, with what `usersOf` says of it. */
export function SecretRows({ names, usersOf }: { names: string[]; usersOf?: (name: string) => string }): ReactElement {
  return (
    <div className="secret-rows">
      {names.map((name) => (
        <Fragment key={name}>
          <div className="secret-name">
            <code className="ellipsis">{name}</code>
            {usersOf && <span className="muted small ellipsis">{usersOf(name)}</span>}
          </div>
          <SecretInput name={name} aria-label={`Value of ${name}`} />
        </Fragment>
      ))}
    </div>
  )
}

/** The secrets that `value` names, so that they can be set where they are used. */
export function SecretsOf({ value }: { value: unknown }): ReactElement | null {
  const names = secretsNamedIn(value)
  if (names.length === 0) return null
  return (
    <div className="field" role="group" aria-label="Secrets">
      <span className="group-label">Secrets</span>
      <SecretRows names={names} />
    </div>
  )
}
