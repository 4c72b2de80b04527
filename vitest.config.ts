import { defineConfig } from 'vitest/config'

function groupBy<T>(items: Iterable<T>, keyOf: (item: T) => unknown): Map<unknown, T[]> {
  const groups = new Map<unknown, T[]>()
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item])
  return groups
}

// Vitest prints failures with `Map.groupBy`, which Node 20 lacks. Tests run in other processes, and do not get it.
if (!('groupBy' in Map)) Object.assign(Map, { groupBy })

export default defineConfig({
  test: {
    include: ['tests/**/*.test.ts'],
    exclude: ['tests/live/**'],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    // Many tests wait for a child process, so no core is kept free.
    maxWorkers: '100%',
  },
})
