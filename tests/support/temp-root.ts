// Vitest kills its workers, so they cannot remove their own folders as they exit.
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

export default function setUp() {
  // A folder that was named already is not ours to remove.
  if (process.env.TEST_TEMP) return undefined
  const root = (process.env.TEST_TEMP = mkdtempSync(join(tmpdir(), 'callsheet-tests-')))
  return () => rmSync(root, { recursive: true, force: true })
}
