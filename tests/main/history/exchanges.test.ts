import fc from 'fast-check'
import { statSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { HISTORY_FILE } from '#main/history/database'
import { ExchangePacker, unpackExchange } from '#main/history/exchanges'
import { runProject } from '../../support/engine'
import { numberedCases, weatherProject, weatherReply } from '../../support/history'

test('any request comes back as it went in', () => {
  const tools = fc.oneof(fc.shuffledSubarray([{ name: '天气' }, { name: '"tools":[' }, { tools: [1] }]), fc.jsonValue())
  const request = fc.oneof(
    fc
      .record({ earlier: fc.record({ tools }), tools, later: fc.string() }, { requiredKeys: [] })
      .map((body) => JSON.stringify(body)),
    fc.string(),
  )
  const survives = (requests: string[]) => {
    const kept: string[] = []
    const packer = new ExchangePacker((definition) => kept.push(definition) - 1)
    const exchanges = requests.map((text) => ({ url: 'url', request: text, status: 200, response: 'reply' }))
    const packed = exchanges.map((exchange) => packer.pack(exchange))
    expect(packed.map((exchange) => unpackExchange(exchange, (ids) => ids.map((id) => kept[id]!)))).toEqual(exchanges)
  }
  fc.assert(fc.property(fc.array(request), survives), { seed: 1, numRuns: 300 })
})

test('the history holds what the server got, in a fraction of its size', async () => {
  const files = { 'tools/long.yaml': { description: '很长的说明。'.repeat(5000) } }
  const { dir, server } = await weatherProject(numberedCases(30), weatherReply, { files, defaults: { concurrency: 1 } })
  const { history } = (await runProject(dir, { firstTurn: true })).workspace
  const stored = [...history.trials(1)].flatMap((trial) => history.exchanges(1, trial))
  expect(stored.map(({ request }) => request)).toEqual(server.requests.map(({ text }) => text))
  const sizes = [HISTORY_FILE, `${HISTORY_FILE}-wal`].map((file) => statSync(join(dir, file)).size)
  expect(sizes[0]! + sizes[1]!).toBeLessThan(Buffer.byteLength(server.requests.map(({ text }) => text).join('')) / 2)
})
