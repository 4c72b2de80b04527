import type { ReactNode } from 'react'
import type { Consultation } from '#shared/coach/improvement'
import { count } from '#shared/text'
import { Disclosure } from '../../ui/page'

export function Consultations({ model, consultations }: { model: string; consultations: Consultation[] }): ReactNode {
  if (consultations.length === 0) return null
  return (
    <Disclosure title={`All that ${model} was sent`} detail={count(consultations.length, 'prompt')}>
      {consultations.map(({ prompt, reply }, index) => (
        <div key={index} className="compare-pair">
          <div className="field">
            <h3 className="muted small">Prompt {index + 1}</h3>
            <pre className="code-block">{prompt}</pre>
          </div>
          <div className="field">
            <h3 className="muted small">Reply</h3>
            <pre className="code-block">{reply}</pre>
          </div>
        </div>
      ))}
    </Disclosure>
  )
}
