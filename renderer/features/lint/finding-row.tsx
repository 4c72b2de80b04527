import './lint.css'
import { ChevronRight, CircleX, EyeOff, Lightbulb, TriangleAlert, WandSparkles } from 'lucide-react'
import { useState, type ReactElement, type ReactNode } from 'react'
import type { Finding } from '#shared/lint/finding'
import { isGuess, isRepetitive, reasonOf, SEVERITIES, type Severity } from '#shared/lint/rules'
import { count } from '#shared/text'
import { Button, IconButton } from '../../ui/button'
import { Menu } from '../../ui/menu'
import { Prose, type Look } from '../../ui/text'
import { useFixLists } from '../results/fix-lists'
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

/** Stock advice is the same few sentences for most tools, so it is folded. So are guesses, once cases have run. */
export function FindingList({ label, findings }: { label: string; findings: Finding[] }): ReactNode {
  const [isOpen, setOpen] = useState(false)
  const isMeasured = useFixLists(({ lists }) => lists.length > 0)
  if (findings.length === 0) return null
  const folded = findings.filter(
    ({ severity, rule }) => severity === 'hint' || isRepetitive(rule) || (isMeasured && isGuess(rule)),
  )
  const counts = SEVERITIES.flatMap((severity) => {
    const { length } = folded.filter((finding) => finding.severity === severity)
    return length > 0 ? count(length, severity) : []
  })
  const item = (finding: Finding, index: number): ReactElement => (
    <li key={index}>
      <FindingRow finding={finding} />
    </li>
  )
  return (
    <ul aria-label={label}>
      {findings.filter((finding) => !folded.includes(finding)).map(item)}
      {folded.length > 0 && (
        <li>
          <button
            type="button"
            className="disclosure muted small lint-hints"
            aria-expanded={isOpen}
            onClick={() => setOpen(!isOpen)}
          >
            <ChevronRight aria-hidden />
            {counts.join(', ')}
          </button>
        </li>
      )}
      {isOpen && folded.map(item)}
    </ul>
  )
}
