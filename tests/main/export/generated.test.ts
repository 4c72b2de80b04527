import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { fillDefaults } from '#shared/schema/navigate'
import { lacksPython } from '../../support/needs'
import { tempProject } from '../../support/project'
import { AWKWARD_IDS, awkwardText, parameters, valuesFor } from './support/arbitraries'
import {
  differences,
  exportProject,
  outcomesInCallsheet,
  sentByCallsheet,
  toolFiles,
  typeErrors,
  type Call,
} from './support/exported'

const SEED = Number(process.env.EXPORT_SEED ?? 5)
const TOOLS = Number(process.env.EXPORT_TOOLS ?? 100)
const CALLS_A_TOOL = 10

/** Shapes that the generator seldom draws. */
const RARE = [
  { type: 'array', items: { type: ['string', 'null'], description: '', examples: ['a'] } },
  { type: 'object', additionalProperties: { type: 'string', title: 'Value' } },
].map((value) => ({ type: 'object', properties: { value } }))

// All samples go through one compiler and one interpreter, so fast-check only draws them.
async function prepare() {
  const calls: Call[] = []
  const drawn = fc.sample(fc.tuple(parameters, awkwardText, awkwardText), {
    seed: SEED,
    numRuns: TOOLS,
    examples: RARE.map((schema) => [schema, '', '']),
  })
  const tools = drawn.map(([schema, description, result], index) => {
    const id = AWKWARD_IDS[index] ?? `tool_${index}`
    const samples = fc.sample(valuesFor(schema), { seed: SEED + index, numRuns: CALLS_A_TOOL })
    calls.push(...samples.map((args): Call => [id, args]))
    // A fixture fits only the arguments with exactly the right defaults. Every fifth tool has no body.
    const fixtures = samples.map((args, number) => ({
      when: { $literal: fillDefaults(schema, args) },
      result: `${number}${result}`,
    }))
    return [id, { description, parameters: schema, ...(index % 5 < 4 && { fixtures }) }]
  })
  const byId = Object.fromEntries(tools)
  const dir = tempProject(toolFiles(byId))
  const tested = { sent: await sentByCallsheet(dir), outcomes: await outcomesInCallsheet(dir, calls) }
  const refused = tested.outcomes.filter((outcome) => outcome === 'refused').length / calls.length
  expect(Math.min(refused, 1 - refused)).toBeGreaterThan(0.25)
  return { dir, calls, tested, byId }
}

describe(`${TOOLS} generated tools with awkward text, from seed ${SEED}`, { timeout: 600_000 }, () => {
  let prepared: ReturnType<typeof prepare> | undefined

  for (const format of ['ts', 'ts-class', 'ai-sdk', 'python'] as const) {
    test.skipIf(format === 'python' && lacksPython())(
      `send, accept, refuse and default the same as ${format}`,
      async () => {
        const { dir, calls, tested, byId } = await (prepared ??= prepare())
        const { drive, home, tools } = await exportProject(dir, { format })
        const { sent, outcomes } = await drive({ send: true, calls })
        expect.soft(differences(tested.sent, sent)).toEqual([])
        expect
          .soft(differences(tested.outcomes, outcomes, (index) => [...calls[index], byId[calls[index][0]].parameters]))
          .toEqual([])
        if (format !== 'python') expect.soft(await typeErrors(home)).toBe('')
        // Both ways of writing a schema must have had their share of the test.
        const fallbacks = tools.filter(({ schema }) => schema === 'json-schema').length
        expect(Math.min(fallbacks, TOOLS - fallbacks)).toBeGreaterThan(TOOLS / 25)
      },
    )
  }
})
