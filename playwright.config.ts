import { defineConfig } from '@playwright/test'

// A display has one focus and one clipboard, so there are as many workers as tests/ui/run.js has started displays.
const displays = process.env.TEST_DISPLAYS?.split(',')
if (displays) process.env.DISPLAY = displays[Number(process.env.TEST_PARALLEL_INDEX ?? 0)]

const NEEDS_EVERY_CORE = 'local-model.journey.ts'

export default defineConfig({
  testDir: 'tests/ui',
  projects: [
    { name: 'alone', testMatch: NEEDS_EVERY_CORE },
    { name: 'side by side', testMatch: '*.journey.ts', testIgnore: NEEDS_EVERY_CORE, dependencies: ['alone'] },
  ],
  workers: displays?.length ?? 1,
  timeout: 300_000,
  expect: { timeout: 40_000 },
  reporter: 'list',
  forbidOnly: Boolean(process.env.CI),
})
