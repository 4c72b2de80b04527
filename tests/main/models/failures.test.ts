import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, test } from 'vitest'
import { errorOfResponse } from '#main/models/endpoint-error'
import { Throttle } from '#main/models/throttle'
import { runProject } from '../../support/engine'
import { tempProject } from '../../support/project'
import { flood, startServer } from '../../support/server'
import { runAgainst, soundReply, weatherCase, WIRES } from '../../support/wires'

const [chat] = WIRES
const AT_ONCE = { 'retry-after-ms': '1' }
const refuse =
  (status: number, message: string, headers = {}) =>
  (_request, response) =>
    response.writeHead(status, headers).end(JSON.stringify({ error: { message } }))

describe.each(WIRES)('$provider', (wire) => {
  test.each([408, 409, 429, 500, 529])('%i gets two more tries', async (status) => {
    const busy = refuse(status, 'Busy', AT_ONCE)
    const recovered = await runAgainst(wire, (request, response, index) =>
      index < 2 ? busy(request, response) : soundReply(wire, request.body),
    )
    expect(recovered.trial).toMatchObject({ status: 'pass', requests: 4 })
    const { trial, record } = await runAgainst(wire, busy)
    expect(trial).toMatchObject({ status: 'error', requests: 3, message: expect.stringContaining('"Busy"') })
    expect(record).toMatchObject({ status: 'finished', summary: { errored: 1, failed: 0 } })
  })

  test('a reset connection is tried again', async () => {
    const { trial } = await runAgainst(wire, ({ body }, response, index) =>
      index === 0 ? response.destroy() : soundReply(wire, body),
    )
    expect(trial).toMatchObject({ status: 'pass', requests: 3 })
  })

  test.each([
    [401, 'Bad key', /wants a key/],
    [403, 'Forbidden', /wants a key/],
    [400, 'API_KEY_INVALID', /wants a key/],
    [404, 'No such model', /model’s name, and the base URL/],
    [429, 'insufficient_quota', /no quota left/],
    [
      400,
      '"auto" tool choice requires --enable-auto-tool-choice',
      /Start vLLM with --enable-auto-tool-choice and --tool-call-parser/,
    ],
    [500, 'tools param requires --jinja flag', /Start llama-server with --jinja/],
  ])('%i "%s" stops the run with the cause and the fix', async (status, message, fix) => {
    const { record, requests } = await runAgainst(wire, refuse(status, message), {
      request: { repeats: 20, concurrency: 1 },
    })
    expect(record).toMatchObject({ status: 'stopped', stopReason: expect.stringMatching(fix) })
    expect(record.stopReason).toContain(message)
    expect(requests).toHaveLength(1)
  })

  test('a refused connection stops the run', async () => {
    const server = await startServer(() => ({}))
    server.close()
    const dir = tempProject({
      'callsheet.yaml': server.settings({ provider: wire.provider }),
      'cases/all.yaml': [{ id: 'a', input: 'Hi' }],
    })
    const { record } = await runProject(dir, { repeats: 20, concurrency: 1 })
    expect(record).toMatchObject({
      summary: { trials: 1 },
      stopReason: expect.stringContaining('Nothing is listening'),
    })
  })

  test.each([
    ['temperature', 'temperature'],
    ['tool_choice', 'toolChoice'],
  ])('a 400 on %s is quoted, and not tried again', async (field, setting) => {
    const { trial } = await runAgainst(wire, refuse(400, `Unsupported value: ${field}`))
    expect(trial).toMatchObject({ status: 'error', requests: 1 })
    expect(trial.message).toContain(`"Unsupported value: ${field}" Check \`${setting}\``)
  })

  test('the wait for a retry is announced, and Stop ends it', async () => {
    const stop = new AbortController()
    const notices: string[] = []
    const onProgress = ({ notice }) => notice && (notices.push(notice), stop.abort())
    const { record } = await runAgainst(wire, refuse(429, 'Slow down', { 'retry-after': '100' }), {
      control: { signal: stop.signal, onProgress },
    })
    expect(notices).toEqual(['local: 429, trying again in 100.0 s'])
    expect(record).toMatchObject({ status: 'stopped', summary: { trials: 0 } })
  })
})

test.each([
  [{ 'retry-after': '2' }, '', 2000],
  [{ 'retry-after': '2', 'retry-after-ms': '150' }, '', 150],
  [{ 'retry-after': 'Wed, 21 Oct 2015 07:28:00 GMT' }, '', 0],
  [{}, '[{"error":{"details":[{"retryDelay": "7.5s"}]}}]', 7500],
  [{ 'retry-after': 'soon' }, '', undefined],
])('%j %s asks for a wait of %s ms', (headers, text, delay) => {
  expect(errorOfResponse({ status: 429, headers, text }, 'url', undefined).retryAfterMs).toBe(delay)
})

test('a wait of hours stops the run', async () => {
  const { record } = await runAgainst(chat, refuse(429, 'Daily limit', { 'retry-after': '7200' }))
  expect(record.stopReason).toContain('a wait of 7200 s')
})

describe('an endpoint that never finishes', () => {
  const drip = (response) => {
    const timer = setInterval(() => response.write(' '), 10)
    response.on('close', () => clearInterval(timer))
  }
  test.each([
    ['hangs', () => {}, 200, 'did not finish its reply within 0.2 s'],
    ['drips', drip, 200, 'did not finish its reply within 0.2 s'],
    ['sends without end', flood, 50_000, 'larger than the limit of 16 MB'],
  ])('%s, and gets a clear error', async (_, behave, timeoutMs, message) => {
    const { trial } = await runAgainst(chat, (_request, response) => void behave(response), { model: { timeoutMs } })
    expect(trial).toMatchObject({ status: 'error', requests: 1, message: expect.stringContaining(message) })
  })

  test('is left at Stop', async () => {
    const stop = new AbortController()
    const { record } = await runAgainst(chat, () => stop.abort(), { control: { signal: stop.signal } })
    expect(record).toMatchObject({ status: 'stopped', summary: { trials: 0 } })
  })
})

describe('under 429s', () => {
  test('refusals of one burst halve the limit once, and successes win it back', async () => {
    const throttle = new Throttle(8)
    for (const leave of await Promise.all(Array.from({ length: 8 }, () => throttle.enter()))) leave(true)
    expect(throttle.limit).toBe(4)
    for (let turn = 0; turn < 100; turn++) (await throttle.enter())(false)
    expect(throttle.limit).toBe(8)
  })

  test('a run slows to what the endpoint takes, and loses no trial', async () => {
    let active = 0
    const { record, requests } = await runAgainst(
      chat,
      async (request, response) => {
        if (active >= 2) return refuse(429, 'Two at a time', AT_ONCE)(request, response)
        active++
        await sleep(15)
        active--
        return soundReply(chat, request.body)
      },
      { request: { repeats: 64, concurrency: 16, firstTurn: true } },
    )
    expect(record.summary).toMatchObject({ passed: 64, errored: 0 })
    expect(requests.length).toBeLessThan(64 * 2)
  })
})

test('the cap on requests counts retries, and holds with trials under way at once', async () => {
  const { record, requests } = await runAgainst(
    chat,
    (request, response, index) =>
      index === 0 ? refuse(500, 'Oops', AT_ONCE)(request, response) : soundReply(chat, request.body),
    { request: { repeats: 50, concurrency: 4, maxRequests: 13 }, files: { 'cases/all.yaml': [weatherCase] } },
  )
  expect(requests).toHaveLength(13)
  expect(record).toMatchObject({ status: 'stopped', stopReason: 'The run reached its cap of 13 requests.' })
  expect(record.summary.passed).toBe(record.summary.trials)
  expect(record.summary.passed).toBeGreaterThan(0)
})
