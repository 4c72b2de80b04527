import { expect, test } from 'vitest'
import { buildGrid } from '#shared/compare/grid'

function comparison(variant, model, passes, leftOut = []) {
  const scores = Object.entries(passes).map(([id, [base, passed]]) => ({
    case: id,
    base: { passed: base, judged: 4 },
    variant: { passed, judged: 4 },
  }))
  return { base: 'base', variant, model, scores, leftOut }
}

test('each model has one base column, and a loss under any variant leads', () => {
  const { columns, rows } = buildGrid([
    comparison('a', 'small', { same: [4, 4], gain: [0, 4], mixed: [2, 4] }, ['broken']),
    comparison('a', 'large', { same: [4, 4] }),
    comparison('b', 'small', { mixed: [2, 1], loss: [4, 0] }),
  ])
  expect(columns.map(({ variant, contrast }) => `${variant} ${contrast.model}`)).toEqual([
    'base small',
    'a small',
    'b small',
    'base large',
    'a large',
  ])
  expect(rows.map((row) => row.case)).toEqual(['loss', 'mixed', 'gain', 'broken', 'same'])
  expect(rows[0].cells.map(({ score }) => score?.passed)).toEqual([4, undefined, 0, undefined, undefined])
  expect(rows[3].cells.map(({ isLeftOut }) => isLeftOut)).toEqual([true, true, false, false, false])
})
