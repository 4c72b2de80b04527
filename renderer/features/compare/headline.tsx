import './compare.css'
import { CircleHelp, TrendingDown, TrendingUp, type LucideIcon } from 'lucide-react'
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

/** `children` are buttons at the right. */
export function Headline({ comparison, children }: { comparison: Comparison; children?: ReactNode }): ReactElement {
  const { verdict, model, cases, improved, regressed } = comparison
  const { icon: Icon, tone } = VERDICTS[verdict]
  const basis = `On ${modelLabel(model)}, over ${count(cases, 'case')}: ${improved.length} got better and ${regressed.length} got worse.`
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
