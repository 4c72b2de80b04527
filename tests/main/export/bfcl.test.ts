import { describe, expect, test } from 'vitest'
import { bfclTools } from '../../support/bfcl'
import { lacksBfcl, lacksPython } from '../../support/needs'
import { tempProject } from '../../support/project'
import {
  differences,
  exportProject,
  outcomesInCallsheet,
  sentByCallsheet,
  toolFiles,
  typeErrors,
  type Call,
} from './support/exported'

const SAMPLES = { string: 'text', integer: 3, number: 2.5, boolean: true, array: [], object: {} }

describe.skipIf(lacksBfcl())('every distinct BFCL tool', { timeout: 600_000 }, () => {
  let prepared: ReturnType<typeof prepare> | undefined

  async function prepare() {
    const tools = bfclTools()
    const dir = tempProject(toolFiles(tools))
    // One call with every property, and one with the last of them as null.
    const calls = Object.entries(tools).flatMap(([id, { parameters }]): Call[] => {
      const entries = Object.entries(parameters!.properties!).map(([key, node]) => [
        key,
        node.enum?.[0] ?? SAMPLES[node.type] ?? 1,
      ])
      return [entries, [...entries, [entries.at(-1)?.[0] ?? 'extra', null]]].map((list) => [
        id,
        Object.fromEntries(list),
      ])
    })
    const tested = { sent: await sentByCallsheet(dir), outcomes: await outcomesInCallsheet(dir, calls) }
    expect(Object.keys(tested.sent)).toHaveLength(1362)
    expect(tested.outcomes.filter((outcome) => outcome === 'refused').length).toBeGreaterThan(1300)
    expect(tested.outcomes.filter((outcome) => outcome !== 'refused').length).toBeGreaterThan(1300)
    return { dir, calls, tested }
  }

  async function exportAndCompare(format: 'ts' | 'python') {
    const { dir, calls, tested } = await (prepared ??= prepare())
    const exported = await exportProject(dir, { format })
    const { sent, outcomes } = await exported.drive({ send: true, calls })
    expect(differences(tested.sent, sent)).toEqual([])
    expect(differences(tested.outcomes, outcomes, (index) => calls[index])).toEqual([])
    return exported
  }

  test('passes tsc --strict, and sends, accepts and refuses what Callsheet does', async () => {
    const { tools, home } = await exportAndCompare('ts')
    expect(await typeErrors(home)).toBe('')
    expect(tools.filter(({ schema }) => schema !== 'zod')).toEqual([])
  })

  test.skipIf(lacksPython())('does the same in Python', async () => {
    const { tools } = await exportAndCompare('python')
    expect(tools.flatMap(({ reason }) => reason ?? [])).toEqual([
      expect.stringContaining('`maxItems` at `properties.user_responses.items`'),
      expect.stringContaining('`required` at `properties.population`'),
    ])
  })
})
