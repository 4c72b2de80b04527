import { EQUAL, simulate, UNEQUAL } from './simulation'

const ROUNDS = 4000
const percent = (share: number) => `${(share * 100).toFixed(1)}%`
const print = (cells: unknown[]) => console.log(`| ${cells.join(' | ')} |`)

const head = [
  'World',
  'Cases',
  'Repeats',
  'Variants',
  'Winner',
  'Covered',
  'Early: winner',
  'Early: covered',
  'Early: calls',
]
print(head)
print(head.map((_, index) => (index === 0 ? '---' : '--:')))
for (const scenario of [...EQUAL, ...UNEQUAL]) {
  const fixed = simulate(scenario, false, ROUNDS)
  const early = simulate(scenario, true, ROUNDS)
  const shares = [fixed.winners, fixed.coverage, early.winners, early.coverage, early.medianShareOfCalls]
  print([...Object.values(scenario), ...shares.map(percent)])
}
