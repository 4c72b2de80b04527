import './lint.css'
import { CircleX, EyeOff, Lightbulb, TriangleAlert, WandSparkles } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import type { Finding } from '#shared/lint/finding'
import { reasonOf, type Severity } from '#shared/lint/rules'
import { Button, IconButton } from '../../ui/button'
import { Menu } from '../../ui/menu'
import { Prose, type Look } from '../../ui/text'
import { quickFix, waysToTurnOff } from './actions'

export const LOOKS: Record<Severity, Look> = {
  error: { icon: CircleX, tone: 'danger' },
  warning: { icon: TriangleAlert, tone: 'warning' },
  hint: { icon: Lightbulb, tone: 'accent' },
}

interface RowProps {
  severity: Severity
  message: string
  reason: string
  /** Makes the text a button. */
  onOpen?: () => void
  children?: ReactNode
}

export function LintRow({ severity, message, reason, onOpen, children }: RowProps): ReactElement {
  const { icon: Icon, tone } = LOOKS[severity]
  const text = (
    <>
      <Prose text={message} />{' '}
      <span className="muted">
        <Prose text={reason} />
      </span>
    </>
  )
  return (
    <div className="row top lint-row" data-severity={severity}>
      <Icon className="toned" data-tone={tone} role="img" aria-label={severity} />
      {onOpen ? (
        <button type="button" className="grow lint-text" onClick={onOpen}>
          {text}
        </button>
      ) : (
        <p className="grow lint-text">{text}</p>
      )}
      {children}
    </div>
  )
}

export function FindingRow({ finding, onOpen }: { finding: Finding; onOpen?: () => void }): ReactElement {
  const { severity, message, rule, fix } = finding
  return (
    <LintRow severity={severity} message={message} reason={reasonOf(rule)} onOpen={onOpen}>
      {fix && (
        <Button isSmall icon={WandSparkles} onClick={() => quickFix(finding)}>
          <span className="ellipsis">{fix.title.replaceAll('`', '')}</span>
        </Button>
      )}
      <Menu items={() => waysToTurnOff(finding)}>
        <IconButton isSmall icon={EyeOff} label={`Turn off ${rule}`} />
      </Menu>
    </LintRow>
  )
}

export function FindingList({ label, findings }: { label: string; findings: Finding[] }): ReactNode {
  if (findings.length === 0) return null
  return (
    <ul aria-label={label}>
      {findings.map((finding, index) => (
        <li key={index}>
          <FindingRow finding={finding} />
        </li>
      ))}
    </ul>
  )
}
