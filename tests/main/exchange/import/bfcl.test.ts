import { describe, expect, test } from 'vitest'
import { BFCL_SETS, bfclSet, bfclTools } from '../../../support/bfcl'
import { lacksBfcl } from '../../../support/needs'

describe.skipIf(lacksBfcl())('the BFCL sets', () => {
  test('every question becomes a case', () => {
    const sets = BFCL_SETS.map(bfclSet)
    expect(sets.flatMap((set) => set.bad)).toEqual([])
    expect(sets.flatMap((set) => set.cases)).toHaveLength(1240)
    expect(Object.keys(bfclTools())).toHaveLength(1362)
  })
})
