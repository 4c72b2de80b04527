import './page.css'
import { ChevronRight, type LucideIcon } from 'lucide-react'
import { useState, type ReactElement, type ReactNode } from 'react'
import { Hint } from './text'

interface PageHeaderProps {
  icon: LucideIcon
  title: string
  /** Dim text after the title, such as the file. */
  detail?: ReactNode
  /** Buttons at the right. */
  children?: ReactNode
}

export function PageHeader({ icon: Icon, title, detail, children }: PageHeaderProps): ReactElement {
  return (
    <header className="row page-header">
      <Icon className="muted" aria-hidden />
      <h1 className="ellipsis">{title}</h1>
      <span className="grow muted small ellipsis">{detail}</span>
      {children}
    </header>
  )
}

/** The part of a page that scrolls. */
export function PageBody({ children }: { children: ReactNode }): ReactElement {
  return (
    <div className="page-body" tabIndex={0}>
      <div className="stack loose">{children}</div>
    </div>
  )
}

interface SectionProps {
  title: string
  hint?: string
  actions?: ReactNode
  /** The key by which `openPage` can jump here. */
  reveal?: string
  children: ReactNode
}

export function Section({ title, hint, actions, reveal, children }: SectionProps): ReactElement {
  return (
    <section className="section" data-reveal={reveal}>
      <div className="row wrap section-head">
        <h2>{title}</h2>
        {actions && <div className="row wrap">{actions}</div>}
        {hint && <Hint text={hint} />}
      </div>
      {children}
    </section>
  )
}

/** A section that starts folded. Its content exists only while it is open. */
export function Disclosure(props: {
  title: string
  detail?: string
  startsOpen?: boolean
  children: ReactNode
}): ReactElement {
  const [isOpen, setOpen] = useState(props.startsOpen ?? false)
  return (
    <section className="section">
      <h2>
        <button type="button" className="disclosure" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          <ChevronRight aria-hidden />
          {props.title}
          <span className="muted small ellipsis">{props.detail}</span>
        </button>
      </h2>
      {isOpen && props.children}
    </section>
  )
}
