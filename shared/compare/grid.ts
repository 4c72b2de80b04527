import { byName, changeOf, type Comparison, type Contrast, type Score } from './comparison'

export interface GridCell {
  /** Undefined where the case was not judged in both wordings. */
  score: Score | undefined
  /** Against the base, whose own is 0. */
  change: number
  isLeftOut: boolean
}

interface Grid {
  /** For each model, the base and then its variants. `contrast` is the pair that a cell opens. */
  columns: { variant: string; contrast: Contrast }[]
  /** Losses first and gains next, the largest leading. */
  rows: { case: string; cells: GridCell[] }[]
}

export function buildGrid(comparisons: Comparison[]): Grid {
  const columns = [...new Set(comparisons.map(({ model }) => model))].flatMap((model) => {
    const ofModel = comparisons.filter((comparison) => comparison.model === model)
    return [columnOf(ofModel, 'base'), ...ofModel.map((comparison) => columnOf([comparison], 'variant'))]
  })
  const ids = new Set(comparisons.flatMap(({ scores, leftOut }) => [...scores.map((score) => score.case), ...leftOut]))
  const rows = [...ids].map((id) => ({ case: id, cells: columns.map(({ cellOf }) => cellOf(id)) }))
  return {
    columns,
    rows: rows.sort((left, right) => rankOf(left.cells) - rankOf(right.cells) || byName(left.case, right.case)),
  }
}

function columnOf(
  comparisons: Comparison[],
  side: 'base' | 'variant',
): Grid['columns'][number] & { cellOf: (id: string) => GridCell } {
  const contrast = comparisons[0]!
  const byCase = new Map(comparisons.flatMap(({ scores }) => scores.map((score) => [score.case, score] as const)))
  const leftOut = new Set(comparisons.flatMap((comparison) => comparison.leftOut))
  const cellOf = (id: string): GridCell => {
    const scores = byCase.get(id)
    return {
      score: scores?.[side],
      change: scores && side === 'variant' ? changeOf(scores) : 0,
      isLeftOut: leftOut.has(id),
    }
  }
  return { variant: contrast[side], contrast, cellOf }
}

function rankOf(cells: GridCell[]): number {
  const changes = cells.map(({ change }) => change)
  const worst = Math.min(...changes)
  return worst < 0 ? worst - 1 : -Math.max(...changes)
}
