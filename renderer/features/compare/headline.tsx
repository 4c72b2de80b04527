import './compare.css'
import { CircleHelp, TrendingDown, TrendingUp, TriangleAlert } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import type { Comparison } from '#shared/compare/comparison'
import { caveats, headline } from '#shared/compare/phrases'
import { modelLabel } from '#shared/format/settings'
import type { ComparisonVerdict } from '#shared/statistics/inference'
import { count } from '#shared/text'
import { Hint, Prose, type Look } from '../../ui/text'

export const VERDICTS: Record<ComparisonVerdict, Look> = {
  better: { icon: TrendingUp, tone: 'success' },
  worse: { icon: TrendingDown, tone: 'danger' },
  unclear: { icon: CircleHelp, tone: 'neutral' },
}

const NO_RESULT = { icon: TriangleAlert, tone: 'warning' } as const

/** `children` are buttons below it. */
export function Headline({ comparison, children }: { comparison: Comparison; children?: ReactNode }): ReactElement {
  const { verdict, model, cases, improved, regressed } = comparison
  const look = cases === 0 ? NO_RESULT : VERDICTS[verdict]
  const flips = `, over ${count(cases, 'case')}: ${improved.length} got better and ${regressed.length} got worse`
  const basis = [`On ${modelLabel(model)}${cases > 0 ? flips : ''}.`, ...caveats(comparison)]
  return (
    <HeadlineCard {...look} text={headline(comparison)} basis={basis}>
      {children}
    </HeadlineCard>
  )
}

/** A result in a sentence, over the sentences that say what it rests on. */
export function HeadlineCard(props: Look & { text: string; basis: string[]; children?: ReactNode }): ReactElement {
  const { icon: Icon, tone, text, basis, children } = props
  return (
    <div className="row top compare-headline" data-tone={tone}>
      <Icon aria-hidden />
      <div className="grow">
        <h2 className="headline">
          <Prose text={text} />
        </h2>
        <Hint text={basis.join(' ')} />
        <div className="row wrap compare-actions">{children}</div>
      </div>
    </div>
  )
}
