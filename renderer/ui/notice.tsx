import { CircleAlert, CircleCheck, FlaskConical, Info, TriangleAlert, type LucideIcon } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import { MOCK_NOTICE } from '#shared/format/settings'
import { Prose, type Tone } from './text'

const ICONS: Record<Tone, LucideIcon> = {
  neutral: Info,
  accent: Info,
  success: CircleCheck,
  danger: CircleAlert,
  warning: TriangleAlert,
}

interface NoticeProps {
  tone?: Tone
  icon?: LucideIcon
  actions?: ReactNode
  children: ReactNode
}

export function Notice({ tone = 'neutral', icon: Icon = ICONS[tone], actions, children }: NoticeProps): ReactElement {
  return (
    <div className="notice" data-tone={tone} role={tone === 'danger' ? 'alert' : undefined}>
      <Icon aria-hidden />
      <div className="notice-text">{typeof children === 'string' ? <Prose text={children} /> : children}</div>
      {actions && <div className="row">{actions}</div>}
    </div>
  )
}

/** Goes wherever the mock's results show. */
export function MockNotice(): ReactElement {
  return (
    <p className="mock-notice">
      <FlaskConical aria-hidden />
      {MOCK_NOTICE}
    </p>
  )
}

/** Says what belongs here, and what to do next. */
export function Empty({
  icon: Icon,
  title,
  hint,
  children,
}: {
  icon: LucideIcon
  title: string
  hint: string
  children?: ReactNode
}): ReactElement {
  return (
    <div className="empty">
      <span className="empty-icon">
        <Icon aria-hidden />
      </span>
      <p className="empty-title">{title}</p>
      <p className="muted">
        <Prose text={hint} />
      </p>
      {children && <div className="row wrap">{children}</div>}
    </div>
  )
}
