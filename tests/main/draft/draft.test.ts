import { expect, onTestFinished, test } from 'vitest'
import { Engine } from '#main/engine/engine'
import { unitsOf } from '#shared/compare/units'
import { writerOf } from '#shared/draft/plan'
import { localEntry, OFFERED_MODELS } from '#shared/models/offered'
import { draftsLeft } from '#shared/draft/report'
import { allCases } from '#shared/format/project'
import { startDrafting, TOOLS } from '../../support/drafting'
import { writeFiles } from '../../support/project'
import { chatReply, startServer } from '../../support/server'

const control = (signal = new AbortController().signal) => ({ signal })

async function open(setting = {}, isTrusted = true) {
  const started = await startDrafting(setting)
  const engine = new Engine(started.dir, { isTrusted })
  onTestFinished(() => engine.close())
  return { ...started, engine }
}

async function draft(setting = {}, request = {}) {
  const opened = await open(setting)
  return { ...opened, ...(await opened.engine.drafts.start(request, control())) }
}

const oneOrder = { tool: 'find_order', kinds: ['ordinary'], count: 1 }
const parcel = {
  id: 'parcel',
  input: 'Where is 7100?',
  expect: { calls: [{ tool: 'find_order', args: { number: 7100 } }] },
}

test('a suite is mostly ordinary, covers every parameter and choice, and keeps to its budget', async () => {
  const { engine, server } = await open()
  const budget = await engine.drafts.budget({ count: 10 })
  expect(server.requests).toEqual([])
  const { report, record } = await engine.drafts.start({ count: 10 }, control())
  expect(record.status).toBe('finished')
  expect([report.refusals, report.drafts.filter(({ doubt }) => doubt)]).toEqual([[], []])
  expect(report.drafts).toHaveLength(budget.drafts)
  expect(server.requests.length).toBeLessThanOrEqual(budget.requests)
  const kinds = report.drafts.map(({ kind }) => kind)
  expect(new Set(kinds)).toEqual(new Set(['ordinary', 'between-tools', 'near-miss', 'missing-value']))
  expect(kinds.filter((kind) => kind === 'ordinary').length).toBeGreaterThan(12)
  const expected = JSON.stringify(report.drafts.map((item) => item.case.expect))
  for (const part of ['"full"', '"legal"', '"insured":true', '"budget":7', '"note"', '"arrival":"20'])
    expect(expected).toContain(part)
  expect(allCases(engine.project)).toEqual([])

  // Only the requests for the language and for a tool's gist show its description, and none offers tools.
  expect(server.requests.filter(({ text }) => text.includes('delivery status'))).toHaveLength(2)
  expect(server.requests.some(({ body }) => body.tools)).toBe(false)
})

test.each(['Sorry, no.', 'Which one do you mean?'])(
  'a model that only says “%s” passes at most a quarter',
  async (text) => {
    let requests = 0
    // Most ordinary drafts are lost, so that the planned share would be too large.
    const meddle = (stage, reply) =>
      stage === 'tool' && reply.wants !== '3. just chat' && ++requests % 3 > 0 ? { wants: 'just chat' } : undefined
    const { engine, record } = await draft({ meddle, answer: () => chatReply(text) }, { count: 10 })
    expect(await engine.drafts.accept(record.id)).toMatchObject({ setAside: expect.toSatisfy((amount) => amount > 9) })
    for (const firstTurn of [false, true]) {
      const { passed, trials } = (await engine.runs.run({ firstTurn }, control())).record.summary
      expect(passed).toBeGreaterThan(0)
      expect(passed / trials).toBeLessThanOrEqual(0.25)
    }
  },
)

test('a missing value needs a question and then the call, and no drafted case writes', async () => {
  const service = await startServer(() => ({}))
  const tools = { find_order: { ...TOOLS.find_order, http: { method: 'POST', url: service.url } } }
  const answer = ({ messages }) => {
    const { role, content } = messages.at(-1)
    const number = Number(/7\d{3}/.exec(content)?.[0])
    const detail = /detail: (\w+)/.exec(messages[0].content)?.[1]
    return chatReply(
      role === 'tool' ? 'Done.' : number ? [['find_order', { number, detail }]] : 'Please provide the number.',
    )
  }
  const files = { 'cases/own.yaml': [parcel] }
  const { engine, record, report } = await draft({ tools, answer, files }, { tool: 'find_order', count: 2 })
  expect(report.refusals).toMatchObject([{ kind: 'between-tools', reason: 'The project has only one tool.' }])
  await engine.drafts.accept(record.id)
  const drafted = allCases(engine.project).filter(({ writtenBy }) => writtenBy === 'test-model')
  expect(drafted.filter(({ followUps }) => followUps)).toHaveLength(2)
  // Even with the first-turn mark taken off.
  writeFiles(engine.dir, { 'cases/drafted.yaml': drafted.map((item) => ({ ...item, firstTurn: false })) })
  const run = await engine.runs.run({ cases: drafted.map(({ id }) => id) }, control())
  expect(run.record.summary).toMatchObject({ trials: 8, passed: 8 })
  expect(service.requests).toEqual([])
  expect(unitsOf(allCases(engine.project)).find((unit) => unit.length > 1)).toHaveLength(3)
  expect(await engine.drafts.accept(record.id)).toMatchObject({ added: 0, known: 8 })
})

test('a goal that is taken from the prompt’s example is asked for again, without it', async () => {
  let asked = 0
  const meddle = (stage, _, user) =>
    stage === 'gist' && user.startsWith('Tool "find_order"') && asked++ === 0
      ? { goal: 'find my ride', topic: 'taxis' }
      : undefined
  const { report } = await draft({ meddle }, oneOrder)
  expect(report.drafts[0].case.input).toContain('track my parcel')
  const prompts = report.consultations.filter(({ prompt }) => prompt.includes('Tool "find_order"'))
  expect(prompts.map(({ prompt }) => prompt.includes('taxi'))).toEqual([true, false])
})

test.each([
  ['find_order', 'find order'],
  ['eBay', 'eBay'],
])('a near miss on the topic %s is about “%s”', async (topic, spoken) => {
  const meddle = (stage, reply) => (stage === 'gist' ? { ...reply, topic } : undefined)
  const { report } = await draft({ meddle }, { ...oneOrder, kinds: ['near-miss'] })
  expect(report.consultations.map(({ prompt }) => prompt).join()).toContain(`question about ${spoken} in general`)
})

test('a goal that copies the description is put in other words before any request is written', async () => {
  const copied = { goal: 'see the delivery status of one customer purchase', topic: 'parcel' }
  const meddle = (stage, _, user) => (stage === 'gist' && user.startsWith('Tool "find_order"') ? copied : undefined)
  const { report } = await draft({ meddle }, { ...oneOrder, count: 3 })
  expect(report.drafts.map(({ doubt }) => doubt)).toEqual([undefined, undefined, undefined])
  expect(report.drafts[0].case.input).toContain('track my parcel')
})

test.each([
  ['request', { message: 'track my parcel, detail: full;' }, /found nothing for `number`|found null for `number`/],
  ['request', { message: 'Run find_order' }, /names `find_order`/],
  ['request', { message: 'The delivery status of one customer purchase' }, /copies the description/],
  ['request', { message: 'track my parcel [order number]' }, /placeholder/],
  ['request', { message: 'Here is your parcel' }, /reads like a reply/],
  ['tool', { wants: '1. plan a journey' }, /took it to need `book_trip`/],
  ['tool', { wants: 'plan a journey' }, /took it to need `book_trip`/],
  ['tool', { wants: 1 }, /took it to need `book_trip`/],
  ['tool', { wants: 'just chat' }, /took it to need no tool/],
])('sets a draft aside where the %s stage gives %j', async (at, reply, doubt) => {
  const { report, engine, record } = await draft({ meddle: (stage) => (stage === at ? reply : undefined) }, oneOrder)
  expect(report.drafts[0]!.doubt).toMatch(doubt)
  expect(await engine.drafts.accept(record.id)).toMatchObject({ added: 0, setAside: 1 })
  expect(await engine.drafts.accept(record.id, ['find_order-ordinary'])).toMatchObject({ added: 1 })
})

test.each([
  [1, undefined],
  [2, 'A second reading took it to need `book_trip`.'],
])('a reader that names another tool chooses again between the two, and errs %i times', async (errors, doubt) => {
  let asked = 0
  const meddle = (stage) => (stage === 'tool' && asked++ < errors ? { wants: 'plan a journey' } : undefined)
  const { report } = await draft({ meddle, tools: { ...TOOLS, wave: { description: 'Waves.' } } }, oneOrder)
  expect(report.drafts[0].doubt).toBe(doubt)
  const readings = report.consultations.filter(({ prompt }) => prompt.startsWith('Which of'))
  expect(readings.map(({ prompt }) => prompt.includes('do another thing'))).toEqual([true, false])
})

test('sets aside a value that leaked in, and keeps a draft whose reader only missed one', async () => {
  const leak = (stage, reply) => (stage === 'request' ? { message: `${reply.message} the legal one` } : undefined)
  expect((await draft({ meddle: leak }, { ...oneOrder, count: 2 })).report.drafts[1]!.doubt).toContain(
    '"legal" for `detail`',
  )
  const miss = (stage) => (stage === 'reading' ? { number: 'not said', detail: 'not said' } : undefined)
  expect((await draft({ meddle: miss }, oneOrder)).report.drafts).toMatchObject([{ doubt: undefined }])
})

test.each([
  ['since March 3, 2020', '"March 3"'],
  ['since the 3rd of March', '"3rd of March"'],
  ['从3月3日起', '"3月3日"'],
  ['', undefined],
])('sets aside a range whose missing end is given after all: %j', async (words, leak) => {
  const date = { type: 'string', format: 'date' }
  const parameters = { type: 'object', properties: { start: date, end: date }, required: ['start', 'end'] }
  const meddle = (stage, reply) => (stage === 'request' ? { message: `${reply.message} ${words}` } : undefined)
  const setting = { meddle, tools: { find_order: { ...TOOLS.find_order, parameters } } }
  const { report } = await draft(setting, { ...oneOrder, kinds: ['missing-value'] })
  expect(report.drafts[0]!.doubt).toEqual(leak && expect.stringContaining(leak))
})

test('one bad reply loses one draft', async () => {
  // The list of values fails, and so does the first draft's own request for one.
  const replies = ['No.', 'No.', { number: 'many' }, undefined, undefined, undefined, { number: 'many' }]
  const { report, record } = await draft(
    { meddle: (stage) => (stage === 'values' ? replies.shift() : undefined) },
    { ...oneOrder, count: 4 },
  )
  expect([record.status, report.drafts.length, report.refusals.length]).toEqual(['finished', 3, 1])
})

test('goes on where a filter refuses one request, or the language cannot be told', async () => {
  const refuse = (response) => void response.writeHead(400).end('{"error": "Flagged by the content filter"}')
  const meddle = (stage, _, user) =>
    stage === 'language' ? { language: 'unknown' } : user.includes('Style: a question') ? refuse : undefined
  const { report, record } = await draft({ meddle }, { ...oneOrder, count: 3 })
  expect([record.status, report.work!.language, report.drafts.length]).toEqual(['finished', 'English', 2])
})

test.each(['stop', 'cap', 'outage'])('resumes after a %s, and asks nothing twice', async (cause) => {
  const abort = new AbortController()
  let written = 0
  const meddle = (stage) => {
    if (stage !== 'request' || ++written !== 7 || cause === 'cap') return undefined
    return (response) => void (cause === 'stop' ? abort.abort() : response.writeHead(401).end('{}'))
  }
  const { engine, server } = await open({ meddle })
  const { requests } = (await draft({}, { count: 5 })).report
  const first = await engine.drafts.start(
    { count: 5, maxRequests: cause === 'cap' ? requests - 8 : undefined },
    control(abort.signal),
  )
  expect([first.record.status, first.report.drafts.length, draftsLeft(first)]).toEqual(['stopped', 5, 5])
  await engine.drafts.accept(first.record.id)
  for (const id of [undefined, first.record.id])
    await expect(engine.runs.resume(id, {}, control())).rejects.toThrow(`callsheet draft --resume ${first.record.id}`)

  const { record, report } = await engine.drafts.resume(undefined, {}, control())
  expect([record.id, record.status, report.drafts.length]).toEqual([first.record.id, 'finished', 10])
  expect(server.requests.length).toBe(requests + Number(cause !== 'cap'))
  await expect(engine.drafts.resume(undefined, {}, control())).rejects.toThrow('no drafting to resume')
})

test('reads a variant’s wording, and holds a Chinese project to Chinese', async () => {
  const files = { 'variants/zh.yaml': { tools: { find_order: { description: '查询订单的物流状态。' } } } }
  const meddle = (stage, _, user) =>
    stage === 'language' && user.includes('订单') ? { language: 'Chinese' } : undefined
  const { report, server } = await draft({ files, meddle }, { ...oneOrder, variant: 'zh' })
  expect(server.requests.at(-1)!.text).toContain('Write in Chinese')
  expect(report.drafts[0]!.doubt).toBe('It is not in Chinese.')
})

test('passes over a model that is too small to write, where there is another', () => {
  const small = localEntry(OFFERED_MODELS[0]!.model).settings
  const writer = (models) => writerOf({ settings: { defaults: { model: 'small' }, models } }, undefined)
  expect([writer({ small, large: { model: 'large' } }), writer({ small })]).toEqual(['large', 'small'])
})

test('says before it starts that the writer is too small', async () => {
  const models = { small: localEntry(OFFERED_MODELS[0]!.model).settings, large: { provider: 'openai', model: 'large' } }
  const { engine } = await open({ files: { 'callsheet.yaml': { version: 1, models } } })
  expect(await engine.drafts.budget({ model: 'small' })).toMatchObject({ isTooSmall: true })
  expect(await engine.drafts.budget({ model: 'large' })).toMatchObject({ isTooSmall: false })
})

test('needs a real model, and a trusted folder', async () => {
  const files = { 'callsheet.yaml': { version: 1 } }
  await expect(draft({ files })).rejects.toThrow(/needs a real model.*callsheet models/)
  const { engine, server } = await open({}, false)
  await expect(engine.drafts.start({}, control())).rejects.toThrow('Trust')
  expect([server.requests, engine.history.list()]).toEqual([[], []])
})
