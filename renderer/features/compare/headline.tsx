import './compare.css'
import { CircleHelp, TrendingDown, TrendingUp, TriangleAlert, type LucideIcon } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import type { Comparison } from '#shared/compare/comparison'
import { caveats, headline } from '#shared/compare/phrases'
import { modelLabel } from '#shared/format/settings'
import type { ComparisonVerdict } from '#shared/statistics/inference'
import { count } from '#shared/text'
import { Prose, type Tone } from '../../ui/text'

export const VERDICTS: Record<ComparisonVerdict, { icon: LucideIcon; tone: Tone }> = {
  better: { icon: TrendingUp, tone: 'success' },
  worse: { icon: TrendingDown, tone: 'danger' },
  unclear: { icon: CircleHelp, tone: 'neutral' },
}

const NO_RESULT = { icon: TriangleAlert, tone: 'warning' } as const

/** `children` are buttons at the right. */
export function Headline({ comparison, children }: { comparison: Comparison; children?: ReactNode }): ReactElement {
  const { verdict, model, cases, improved, regressed } = comparison
  const { icon: Icon, tone } = cases === 0 ? NO_RESULT : VERDICTS[verdict]
  const flips = `, over ${count(cases, 'case')}: ${improved.length} got better and ${regressed.length} got worse`
  const basis = `On ${modelLabel(model)}${cases > 0 ? flips : ''}.`
  return (
    <div className="compare-headline" data-tone={tone}>
      <Icon aria-hidden />
      <div className="grow">
        <h2>
          <Prose text={headline(comparison)} />
        </h2>
        <p className="muted small">
          <Prose text={[basis, ...caveats(comparison)].join(' ')} />
        </p>
      </div>
      {children}
    </div>
  )
}
