import { expect, onTestFinished, test } from 'vitest'
import { Engine } from '#main/engine/engine'
import { bestOf } from '#shared/coach/improvement'
import { tempProject } from '../../support/project'
import { chatReply, startServer } from '../../support/server'

const string = { type: 'string' }

/** Improves one tool of 24 cases by rule. `reply` gets a case's number and the tool's texts, and gives the arguments. */
async function improve(parameters, due, reply, { tool = {}, settings = {} } = {}) {
  const server = await startServer(({ body }) => {
    const { description, parameters } = body.tools[0].function
    const texts = Object.entries(parameters.properties).map(([key, each]) => [key, each.description ?? ''])
    const number = Number(/\d+/.exec(body.messages.at(-1).content)![0])
    return chatReply([['act', reply(number, { tool: description, ...Object.fromEntries(texts) })]])
  })
  const dir = tempProject({
    'callsheet.yaml': { ...server.settings({}, { firstTurn: true }), ...settings },
    'tools/act.yaml': { description: 'Does it.', parameters: { type: 'object', ...parameters }, ...tool },
    'cases/all.yaml': Array.from({ length: 24 }, (_, index) => index + 100).map((number) => ({
      id: `c${number}`,
      input: `Go to Town${number}`,
      expect: { calls: [{ tool: 'act', args: due(number) }] },
    })),
  })
  const engine = new Engine(dir, { isTrusted: true })
  onTestFinished(() => engine.close())
  const { report } = await engine.coach.improve({ proposer: 'none', rounds: 1 }, new AbortController())
  const kept = Object.fromEntries((bestOf(report)?.changes ?? []).map((each) => [each.parameter ?? 'tool', each.text]))
  return { report, kept, tried: report.candidates.map(({ changes }) => changes[0].text).join('\n') }
}

test('lists the arguments, the made-up one last, and shows four calls, none with an odd label', async () => {
  const properties = { seat: { ...string, default: 'any' }, note: string, city: string }
  const cityOf = (number) => (number % 4 === 0 ? `Town${number}` : `Town${number}, XY`)
  const { report, kept } = await improve(
    { properties, required: ['city'] },
    (number) => ({ city: cityOf(number), note: 'soon' }),
    (number, { tool }) => ({
      city: cityOf(number),
      ...(/this form[^]*Example/.test(tool) ? { note: 'soon' } : { seat: 'aisle' }),
    }),
  )
  expect(kept).toEqual({
    tool: expect.stringMatching(
      /^Does it\. Send the arguments in this form: \{'city': \.{3}, 'note': \.{3}, 'seat': \.{3}\}\.( Example: for 'Go to (Town\d+)', send \{'city': '\2, XY', 'note': 'soon'\}\.){4}$/,
    ),
  })
  expect(report.candidates.filter(({ fate }) => fate === 'needless')).toHaveLength(3)
  expect(report.outcome).toBe('better')
})

test('describes the blank parameters where the example calls do not help without that', async () => {
  const { report, kept } = await improve(
    { properties: { toCity: string, free_entry: { type: 'boolean' }, note: { ...string, description: 'Mine.' } } },
    (number) => ({ toCity: `Town${number}`, free_entry: true }),
    (number, texts) => ({
      free_entry: true,
      ...(texts.tool.includes('Example') && texts.free_entry && { toCity: `Town${number}` }),
    }),
  )
  expect(kept).toEqual({
    tool: expect.stringContaining('Example'),
    toCity: expect.stringMatching(/^To city, as the user names it, such as 'Town\d+' or 'Town\d+'\.$/),
    free_entry: 'Set to true if the user asks for it.',
  })
  expect(report.outcome).toBe('better')
})

test.each([
  [{ default: 'any' }, "send 'seat': 'any'"],
  [{}, 'leave it out'],
])('shows an optional enum %j with requests that name a choice, and with some that name none', async (more, none) => {
  const { report, kept } = await improve(
    { properties: { city: string, seat: { enum: ['aisle', 'window', 'any'], ...more } }, required: ['city'] },
    (number) => ({ city: `Town${number}`, ...(number % 3 === 0 && { seat: 'aisle' }) }),
    (number, { seat }) => ({
      city: `Town${number}`,
      ...((number % 3 === 0 || !seat.includes(none)) && { seat: 'aisle' }),
    }),
  )
  const shown = Array.from(kept.seat.matchAll(/For 'Go to Town(\d+)', ([^.]+)\./g), ([, number, what]) => [
    number % 3 === 0,
    what,
  ])
  expect(shown).toEqual([...Array(2).fill([true, "send 'seat': 'aisle'"]), ...Array(2).fill([false, none])])
  expect(report.outcome).toBe('better')
})

test('examples do not ride on a parameter’s sentence, nor the sentence on them', async () => {
  const parameters = { properties: { city: string, note: string } }
  const due = (number) => ({ city: `Town${number}, XY`, note: 'soon' })
  const bySentence = await improve(parameters, due, (number, { city }) => ({
    city: `Town${number}${city ? ', XY' : ''}`,
    ...(number % 2 === 0 && { note: 'soon' }),
  }))
  expect(Object.keys(bySentence.kept)).toEqual(['city'])

  const byExamples = await improve(parameters, due, (number, { tool }) => ({
    city: `Town${number}${number % 2 === 0 ? ', XY' : ''}`,
    ...(tool.includes('Example') && { note: 'soon' }),
  }))
  expect(Object.keys(byExamples.kept)).toEqual(['tool'])
})

test('sees a fault that a kept text has caused, and mends it', async () => {
  const described = (schema) => ({ ...schema, description: 'Mine.' })
  const properties = { kind: described({ enum: ['day', 'night'] }), city: string, note: described(string) }
  const { report, kept } = await improve(
    { properties, required: ['kind'] },
    (number) => ({ kind: 'day', city: `Town${number}, XY`, ...(number % 4 === 0 && { note: 'soon' }) }),
    (number, { city, kind }) => ({
      city: `Town${number}${city ? ', XY' : ''}`,
      ...((!city || number % 2 === 0 || kind !== 'Mine.') && { kind: 'day' }),
    }),
  )
  expect(kept).toEqual({ city: expect.any(String), kind: "Mine. Required. Always send it, as in 'kind': 'day'." })
  expect(report.outcome).toBe('better')
})

test('a sentence that mends its own parameter and breaks another is not kept', async () => {
  const parameters = { properties: { city: string, note: string, seat: string } }
  const { report } = await improve(
    parameters,
    (number) => ({ city: `Town${number}`, seat: 'aisle' }),
    (number, { note }) => ({
      city: 'Elsewhere',
      ...(!(note && number < 106) && { note: 'made up' }),
      ...(!note && { seat: 'aisle' }),
    }),
  )
  const tries = report.candidates.filter(({ changes }) => changes[0].parameter === 'note')
  expect(tries).toMatchObject([{ fate: 'needless' }, { fate: 'no-gain', regressed: [] }])
  expect(tries[1].improved.length).toBeGreaterThan(0)
})

test('calls nothing kept where the texts together pass no more cases', async () => {
  const { report } = await improve(
    { properties: { city: string, note: string } },
    (number) => ({ city: `Town${number}, XY`, note: 'soon' }),
    (number, { city }) => ({ city: `Town${number}${city ? ', XY' : ''}` }),
  )
  expect(report.outcome).toBe('nothing-better')
  expect(report.candidates[0]).toMatchObject({ improved: { length: 12 }, fate: 'harmed-tool' })
  expect(report.candidates.map(({ fate }) => fate)).not.toContain('kept')
})

test('example calls that break another tool go, and the sentence that came with them stays', async () => {
  const server = await startServer(({ body }) => {
    const { description, parameters } = body.tools.find((tool) => tool.function.name === 'act').function
    const [, verb, number] = /(\w+) to Town(\d+)/.exec(body.messages.at(-1).content)!
    const hasExamples = description.includes('Example')
    if (verb === 'Write') return chatReply(hasExamples ? 'To whom?' : [['write', {}]])
    const knowsForm = parameters.properties.city.description && (hasExamples || number % 3 > 0)
    return chatReply([['act', { city: `Town${number}${knowsForm ? ', XY' : ''}` }]])
  })
  const caseOf = (verb, number, call) => ({
    id: verb + number,
    input: `${verb} to Town${number}`,
    expect: { calls: [call] },
  })
  const dir = tempProject({
    'callsheet.yaml': server.settings({}, { firstTurn: true }),
    'tools/act.yaml': { description: 'Does it.', parameters: { type: 'object', properties: { city: string } } },
    'tools/write.yaml': { description: 'Writes.' },
    'cases/all.yaml': Array.from({ length: 24 }, (_, index) => index + 100).flatMap((number) => [
      caseOf('Go', number, { tool: 'act', args: { city: `Town${number}, XY` } }),
      caseOf('Write', number, { tool: 'write' }),
    ]),
  })
  const engine = new Engine(dir, { isTrusted: true })
  onTestFinished(() => engine.close())
  const { report } = await engine.coach.improve({ proposer: 'none', rounds: 1 }, new AbortController())
  expect(bestOf(report).changes.map(({ parameter }) => parameter)).toEqual(['city'])
  expect(report.candidates.find(({ changes }) => changes[0].parameter === null).fate).toBe('harmed-tool')
  expect(report).toMatchObject({ outcome: 'better', comparison: { regressed: [] } })
})

test('a sentence that makes the model drop the value has not mended its form', async () => {
  const { report } = await improve(
    { properties: { city: string, note: string } },
    (number) => ({ city: `Town${number}, XY`, note: 'soon' }),
    (number, { city }) => (city ? {} : { city: `Town${number}` }),
  )
  expect(report.candidates.filter(({ fate }) => fate === 'kept' || fate === 'no-gain')).toEqual([])
  expect(report.candidates[0]).toMatchObject({ changes: [{ parameter: 'city' }], fate: 'dropped-early' })
})

test('presses a tool that writes for no value that the user did not give', async () => {
  const { tried } = await improve(
    { properties: { city: string, role: { ...string, default: 'member' } }, required: ['city'] },
    (number) => ({ city: `Town${number}` }),
    () => ({ role: 'admin' }),
    { tool: { effects: 'write' } },
  )
  expect(tried).toMatch(
    /Send each of these that the request gives: city, role\. Example: .* send \{'city': 'Town\d+'\}/,
  )
  expect(tried).toContain('Leave it out unless the user names one.')
  expect(tried).not.toMatch(/Always send|Send the arguments|member/)
})

test.each([
  ['the system prompt', 'u_123', { system: 'The user is u_123.' }],
  ['today', '2026-11', {}],
  ['today, as eight digits', '20270101', {}],
])('shows no value that hangs on %s', async (_, value, settings) => {
  const { tried } = await improve(
    { properties: { a: string, b: string } },
    () => ({ a: value }),
    () => ({}),
    { settings },
  )
  expect(tried).toContain('Send the arguments in this form')
  expect(tried).not.toContain('Example')
  expect(tried).not.toContain(value)
})
