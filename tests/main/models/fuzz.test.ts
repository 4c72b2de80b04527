import fc from 'fast-check'
import { expect, test } from 'vitest'
import { withValueAt, type Path } from '#shared/json'
import { runProject } from '../../support/engine'
import { tempProject, weatherTool } from '../../support/project'
import { startServer } from '../../support/server'
import { weatherCall, weatherCase, WIRES } from '../../support/wires'

const REPLIES = 200
const ODD = [
  undefined,
  null,
  '',
  '__proto__',
  '\ud800',
  -1,
  1e308,
  [],
  {},
  [null],
  [[]],
  { type: 'text' },
  { toString: 1 },
]

function pathsIn(value: unknown, path: Path = []): Path[] {
  const children = typeof value === 'object' && value !== null ? Object.entries(value) : []
  return [path, ...children.flatMap(([key, child]) => pathsIn(child, [...path, key]))]
}

test.each(WIRES)('any $provider reply ends in a verdict or a clear error', async (wire) => {
  const sound = wire.reply({ text: 'Looking.', calls: [weatherCall(wire), weatherCall(wire, { id: 'call_2' })] })
  sound.output?.unshift({ type: 'reasoning', id: 'rs_1', summary: [{ type: 'summary_text', text: 'Hmm.' }] })
  sound.content?.unshift({ type: 'thinking', thinking: 'Hmm.', signature: 'sig' })
  const change = fc.tuple(
    fc.constantFrom(...pathsIn(sound).slice(1)),
    fc.oneof(fc.constantFrom(...ODD), fc.jsonValue({ maxDepth: 2 })),
  )
  const altered = fc
    .array(change, { minLength: 1, maxLength: 3 })
    .map((changes) => JSON.stringify(changes.reduce((reply, [path, value]) => withValueAt(reply, path, value), sound)))
  const cutShort = fc.tuple(altered, fc.nat(400)).map(([text, length]) => text.slice(0, length))
  const replies = fc.sample(fc.oneof({ arbitrary: altered, weight: 8 }, cutShort, fc.json()), {
    seed: 7,
    numRuns: REPLIES,
  })

  // The second turn shows that what was read can also be sent back.
  const server = await startServer(({ body }, response) =>
    wire.results(body).length > 0 ? wire.reply({ text: 'Done.' }) : response.end(replies.pop()),
  )
  const dir = tempProject({
    'callsheet.yaml': server.settings({ provider: wire.provider }),
    'tools/get_weather.yaml': weatherTool,
    'cases/all.yaml': [weatherCase],
  })
  const { record, trials } = await runProject(dir, { repeats: REPLIES })
  expect(record).toMatchObject({ status: 'finished', summary: { trials: REPLIES } })
  const unclear = trials.filter(({ status, message }) => status === 'error' && !message.includes('with no reply in it'))
  expect(unclear.map(({ message }) => message)).toEqual([])
  expect(record.summary.failed).toBeGreaterThan(REPLIES / 2)
  expect(record.summary.errored).toBeGreaterThan(REPLIES / 10)
})
