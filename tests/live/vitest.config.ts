import config from '../../vitest.config.ts'

// A small model on one core takes many minutes.
export default { ...config, test: { include: ['tests/live/*.test.ts'], testTimeout: 3_600_000 } }
