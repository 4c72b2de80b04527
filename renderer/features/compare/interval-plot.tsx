import './interval-plot.css'
import type { ReactElement } from 'react'
import { points } from '#shared/compare/phrases'
import type { Inference } from '#shared/statistics/inference'
import { VERDICTS } from './headline'

interface IntervalRow extends Pick<Inference, 'delta' | 'interval' | 'verdict'> {
  label: string
  /** One for each heading. They say in text what the plot shows. */
  figures: string[]
}

interface IntervalPlotProps {
  rows: IntervalRow[]
  headings: string[]
  /** The heading over the labels. */
  subject?: string
}

const REACHES = [0.1, 0.2, 0.4, 0.6, 0.8, 1]
const TICKS = [-1, -0.5, 0, 0.5, 1]

/** A dot for each difference and a bar for its interval, around a line at zero. An unclear one has a hollow dot. */
export function IntervalPlot({ rows, headings, subject = 'Variant' }: IntervalPlotProps): ReactElement {
  const furthest = Math.max(...rows.flatMap(({ interval, delta }) => [...interval, delta].map(Math.abs)))
  const reach = REACHES.find((candidate) => candidate >= furthest) ?? 1
  const at = (difference: number): string => `${50 + (50 * difference) / reach}%`
  return (
    <table className="table interval-plot">
      <thead>
        <tr>
          <th>{subject}</th>
          <th className="interval-track">
            <span className="visually-hidden">Plot</span>
            <svg aria-hidden>
              {TICKS.map((tick) => (
                <text key={tick} x={at(tick * reach)} y="62%">
                  {points(tick * reach)}
                </text>
              ))}
            </svg>
          </th>
          {headings.map((heading) => (
            <th key={heading} className="number">
              {heading}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(({ label, delta, interval: [low, high], verdict, figures }, row) => (
          <tr key={row}>
            <th scope="row" className="ellipsis" title={label}>
              {label}
            </th>
            <td className="interval-track" data-tone={VERDICTS[verdict].tone} data-verdict={verdict}>
              <svg role="img" aria-label={verdict}>
                {TICKS.map((tick) => (
                  <line
                    key={tick}
                    className={tick === 0 ? 'zero' : 'tick'}
                    x1={at(tick * reach)}
                    x2={at(tick * reach)}
                    y1="0"
                    y2="100%"
                  />
                ))}
                <line className="span" x1={at(low)} x2={at(high)} y1="50%" y2="50%" />
                <circle cx={at(delta)} cy="50%" r="5" />
              </svg>
            </td>
            {figures.map((figure, index) => (
              <td key={index} className="number">
                {figure}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  )
}
