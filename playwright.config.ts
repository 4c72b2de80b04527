import { defineConfig } from '@playwright/test'

export default defineConfig({
  testDir: 'tests/ui',
  testMatch: '*.journey.ts',
  workers: 1,
  timeout: 180_000,
  expect: { timeout: 20_000 },
  reporter: 'list',
  forbidOnly: Boolean(process.env.CI),
})
