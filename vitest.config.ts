import { defineConfig } from 'vitest/config'
import { LOOPBACK_ONLY } from './tests/support/loopback-only.js'

function groupBy<T>(items: Iterable<T>, keyOf: (item: T) => unknown): Map<unknown, T[]> {
  const groups = new Map<unknown, T[]>()
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item])
  return groups
}

// Vitest prints failures with `Map.groupBy`, which Node 20 lacks. Tests run in other processes, and do not get it.
if (!('groupBy' in Map)) Object.assign(Map, { groupBy })

/** `vi.mock` works only on modules that are loaded afresh. */
const MOCKING = ['tests/main/project/several-writers.test.ts', 'tests/main/models/local-threads.test.ts']

export default defineConfig({
  test: {
    projects: [
      // Files share a process, since loading the engine takes longer than most of them do.
      {
        extends: true,
        test: {
          name: 'shared',
          isolate: false,
          include: ['tests/**/*.test.ts'],
          exclude: ['tests/live/**', ...MOCKING],
        },
      },
      { extends: true, test: { name: 'isolated', include: MOCKING } },
    ],
    env: LOOPBACK_ONLY,
    globalSetup: ['tests/support/temp-root.ts'],
    setupFiles: ['tests/support/between-files.ts'],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    // Many tests wait for a child process, so no core is kept free.
    maxWorkers: '100%',
  },
})
