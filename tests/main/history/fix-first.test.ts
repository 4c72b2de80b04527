import { expect, onTestFinished, test } from 'vitest'
import { stringify } from 'yaml'
import { Engine } from '#main/engine/engine'
import { compareDocument, runDocument } from '#main/engine/documents'
import { fixFirst } from '#shared/fix-first/fix-list'
import { askedIn } from '../../support/history'
import { tempProject } from '../../support/project'
import { chatReply, startServer } from '../../support/server'
import { openAsWindow } from '../../support/window'

const text = { type: 'string' }
const TOOLS = {
  'tools/book.yaml': stringify(
    {
      parameters: {
        type: 'object',
        properties: {
          city: text,
          host: text,
          guest: text,
          date: text,
          seats: { type: 'integer' },
          room: { type: 'string', enum: ['hall', 'garden'] },
          meal: { oneOf: [{ const: 'lunch' }, { const: 'dinner' }] },
          tags: { type: 'array', items: text },
          stops: { type: 'array', items: { $ref: '#/$defs/Stop' } },
          payer: { anyOf: [{ type: 'object', properties: { card: text, name: text } }, { type: 'null' }] },
        },
        $defs: { Stop: { type: 'object', properties: { town: text, nights: { type: 'integer' } } } },
      },
      fixtures: [{ result: 'Booked' }],
    },
    { aliasDuplicateObjects: false },
  ),
  'tools/cancel.yaml': { fixtures: [{ result: 'Cancelled' }] },
  'tools/broken.yaml': { fixtures: [{ error: 'Down' }] },
}
const book = (args?, more = {}) => ({ tool: 'book', args, ...more })
const sends = (args) => [['book', args]]

/** `reply` gives the turns that answer a request, each a list of calls or a text. */
async function project(cases, reply, files = {}) {
  const server = await startServer((request, response) => {
    const { messages } = request.body
    const since = messages.slice(messages.findLastIndex(({ role }) => role === 'user'))
    const turn = reply(askedIn(request), request)[since.filter(({ role }) => role === 'assistant').length]
    return turn === null ? response.writeHead(400).end('{"error":"Down"}') : chatReply(turn ?? 'Done.')
  })
  onTestFinished(server.close)
  const suite = stringify(cases, { aliasDuplicateObjects: false })
  return tempProject({ 'callsheet.yaml': server.settings(), ...TOOLS, 'cases/all.yaml': suite, ...files })
}

function open(dir) {
  const engine = new Engine(dir, { isTrusted: true })
  onTestFinished(() => engine.close())
  return engine
}
const control = () => ({ signal: new AbortController().signal })

/** Plays each expectation against its turns, all in one run. Gives each trial's status, or a failure's rows. */
async function rowsOfEach(samples, firstTurn = false) {
  const cases = samples.map(([expectation], index) => ({
    id: `c${index}`,
    input: `${index} in Paris, 订400张票`,
    expect: expectation,
  }))
  const engine = open(await project(cases, (asked) => samples[parseInt(asked)][1]))
  const run = await engine.runs.run({ firstTurn }, control())
  const { tools } = run.applyVariant('base')
  return cases.map((testCase) => {
    const [{ verdict }] = engine.history.trialsOfCase(run.record.id, testCase.id)
    return verdict.status === 'fail' ? fixFirst([{ testCase, verdict, tools }]).rows : verdict.status
  })
}

// prettier-ignore
const ARGUMENTS = [
  [{ city: { $loose: 'Chicago, IL' } }, { city: 'Chicago' }, 'city format'],
  [{ city: 'Los Angeles, CA' }, { city: 'LA' }, 'city format'],
  [{ city: '北京市' }, { city: '北京' }, 'city format'],
  [{ city: { $oneOf: ['Beijing', 'Peking'] } }, { city: '北京' }, 'city format'],
  [{ city: '北京市' }, { city: '上海市' }, 'city wrong-value'],
  [{ city: 'San Jose, CA' }, { city: 'San Diego, CA' }, 'city wrong-value'],
  [{ date: '2026-03-10' }, { date: '2026年3月10日' }, 'date format'],
  [{ date: '2026-03-10' }, { date: '2026-3-10' }, 'date format'],
  [{ date: '2026-03-10' }, { date: '2026-03-11' }, 'date wrong-value'],
  [{ date: '03/10/2026' }, { date: '10/03/2026' }, 'date format'],
  [{ seats: 50_000 }, { seats: 5 }, 'seats format'],
  [{ seats: { $optional: 400 } }, { seats: 3 }, 'seats wrong-value'],
  [{ seats: { $optional: 40 } }, { seats: 3 }, 'seats made-up'],
  [{ meal: 'lunch' }, { meal: '午餐' }, 'meal outside-enum'],
  [{ tags: ['a'] }, { tags: [] }, 'tags left-out'],
  [{ city: '北京', host: '北京饭店' }, { city: '北京', host: '北京' }, 'host format'],
  [{ date: { $regex: '^\\d{4}-' } }, { date: 'today' }, 'date format'],
  [{}, { date: '2026-03-10' }, 'date made-up'],
  [{ date: { $absent: true } }, { date: 'soon' }, 'date made-up'],
  [{ host: { $optional: 'any' } }, { host: 'Ann' }, 'host made-up'],
  [{ city: { $optional: 'Paris' } }, { city: 'Rome' }, 'city wrong-value'],
  [{ city: { $any: true } }, {}, 'city left-out'],
  [{ room: 'hall' }, { room: 'Hall' }, 'room outside-enum'],
  [{ room: 'hall' }, { room: 'garden' }, 'room wrong-value'],
  [undefined, { room: 'roof' }, 'room outside-enum'],
  [{ seats: 2 }, { seats: '2' }, 'seats wrong-type'],
  [{ seats: { $min: 3 } }, { seats: 2 }, 'seats wrong-value'],
  [{ host: '张三' }, { guest: '张三' }, 'guest misplaced'],
  [{ city: 'Paris' }, { place: 'Paris' }, 'city misplaced'],
  [{}, { mood: 'calm' }, 'null unknown-parameter'],
  [{ tags: ['a'] }, { tags: [1] }, 'tags wrong-type'],
  [{ stops: [{ town: 'Nice, FR' }, { town: 'Rome, IT' }] }, { stops: [{ town: 'Nice' }, { town: 'Rome' }] }, 'stops[].town format'],
  [{ stops: { $unordered: [{ town: 'A', nights: 1 }, { town: 'B', nights: 2 }] } }, { stops: [{ town: 'B' }, { town: 'A', nights: 1 }] }, 'stops[].nights left-out'],
  [{ payer: { $optional: { name: 'Ann' } } }, { payer: { name: 'Ann', card: '1234' } }, 'payer.card made-up'],
  [{ $oneOf: [{ city: 'Paris, FR', seats: 2 }, { host: 'Ann' }] }, { city: 'Paris', seats: 2 }, 'city format'],
]

test('tells the patterns in arguments apart, and blames one text for each', async () => {
  const found = await rowsOfEach(
    ARGUMENTS.map(([due, sent]) => [{ calls: [book(due)] }, [sends(sent)]]),
    true,
  )
  const described = found.map((rows) => rows.map(({ parameter, pattern }) => `${parameter} ${pattern}`).join())
  expect(ARGUMENTS.map((sample, index) => sample.with(2, described[index]))).toEqual(ARGUMENTS)
})

const cancels = [['cancel', {}]]
const inSteps = { calls: [{ tool: 'cancel', step: 1 }, book({ city: 'Paris' }, { step: 2 })] }

// prettier-ignore
const CALLS = [
  ['another tool', { calls: [book()] }, [cancels], ['book wrong-tool']],
  ['one tool for two others', { calls: [book(), { tool: 'broken' }] }, [[...cancels, ...cancels]], ['book wrong-tool', 'broken wrong-tool']],
  ['no call', { calls: [book()] }, [], ['book no-call']],
  ['a call where none is due', { calls: [] }, [sends({ seats: 'x' })], ['book needless-call']],
  ['a forbidden call', { never: ['cancel'] }, [sends({}), cancels], ['cancel needless-call']],
  ['one call of two', { calls: [book(), book()] }, [sends({})], ['book too-few-calls']],
  ['a call made twice', { calls: [book()] }, [sends({}), sends({})], ['book too-many-calls']],
  ['a refused call sent again', { calls: [book({ seats: 2 })] }, [sends({ seats: 'two' }), sends({ seats: 2 })], ['book wrong-type']],
  ['a guess after a skipped step', inSteps, [sends({ city: 'Rome' })], ['cancel no-call']],
  ['a call too early', inSteps, [sends({ city: 'Paris' }), cancels], ['book wrong-order']],
  ['a tool that does not exist', { calls: [] }, [[['search', {}]]], ['null unknown-tool']],
  ['a wrong answer', { answer: { $contains: 'yes' } }, ['No.'], ['null wrong-answer']],
  ['an endpoint error', { calls: [book()] }, [null], 'error'],
  ['an empty reply', { calls: [book()] }, [''], []],
  ['a broken body', { calls: [{ tool: 'broken' }, book()] }, [[['broken', {}]]], []],
]

test('shows an argument that has no name', async () => {
  const [rows] = await rowsOfEach([[{ calls: [book({})] }, [sends({ '': 'x' })]]], true)
  expect(rows[0].message).toContain('sends `""`, which is not a parameter')
})

test('tells the patterns in calls apart, and blames no text for what only follows or no wording mends', async () => {
  const found = await rowsOfEach(CALLS.map((sample) => sample.slice(1)))
  const described = found.map((rows) => rows.map?.(({ tool, pattern }) => `${tool} ${pattern}`) ?? rows)
  expect(CALLS.map((sample, index) => sample.with(3, described[index]))).toEqual(CALLS)
})

test('a follow-up is judged by its own calls, and a path leads through `$ref`', async () => {
  const followUps = [{ input: 'Again', expect: { calls: [book({ stops: [{ town: 'Nice' }] })] } }]
  const dir = await project([{ id: 'one', input: 'Book', expect: { calls: [book()] }, followUps }], (asked) => [
    sends(asked === 'Again' ? { stops: [{ town: 'Rome' }] } : {}),
  ])
  const { fixFirst: rows } = await runDocument(await open(dir).runs.run({}, control()))
  expect(rows).toMatchObject([{ path: '/parameters/$defs/Stop/properties/town/description', pattern: 'wrong-value' }])
})

const CITIES = ['Chicago', 'Boston', 'Austin']
const CASES = [
  ...CITIES.map((id) => ({ id, input: id, expect: { calls: [book({ city: `${id}, US` })] } })),
  { id: 'seats', input: 'seats', expect: { calls: [book({ seats: 2 })] } },
  { id: 'silent', input: 'silent', expect: { calls: [book()] } },
]
const VARIANT = { 'variants/clear.yaml': { tools: { book: { description: 'With the country.' } } } }

function reply(asked, request) {
  const isClear = request.text.includes('With the country.')
  if (asked === 'silent') return ['']
  if (asked === 'seats') return isClear ? ['How many?'] : [sends({ seats: 3 })]
  return [sends({ city: isClear ? `${asked}, US` : asked, ...(asked === 'Boston' && { date: 'today' }) })]
}

test('counts each failure once for a text, tells repeats from cases, and keeps variants apart', async () => {
  const engine = open(await project(CASES, reply, VARIANT))
  const run = await engine.runs.run({ repeats: 2, variants: ['base', 'clear'] }, control())
  const [base, clear] = await run.fixLists()
  expect(base).toMatchObject({ failures: 10, beyondWording: 2 })
  expect(base.rows).toMatchObject([
    { parameter: 'city', failures: 6, cases: 3, alone: 4 },
    { parameter: 'seats', failures: 2, cases: 1, alone: 2 },
    { parameter: 'date', failures: 2, cases: 1, alone: 0 },
  ])
  expect(base.rows[0].patterns[0].evidence[0]).toEqual({ case: 'Austin', sent: 'Austin', due: 'Austin, US' })
  expect(clear.rows.map(({ parameter }) => parameter)).toEqual([null, 'date'])

  const sentence = '6 failures in 3 cases: the model sends "Austin" where "Austin, US" is due.'
  const markdown = await run.report('markdown')
  expect(markdown.split('###')[1]).toContain(`1. **city** of **book**, ${sentence}`)
  expect(markdown).toContain('No wording can mend 2 failures')
  expect(await run.report('junit')).toContain('<property name="fixFirst.1" value="`city` of `book`, 6 failures')
  const column = { model: base.model, variant: 'base' }
  expect((await engine.history.find(run.record.id, { column, text: 'book/date' })).trials).toMatchObject([
    { case: 'Boston', repeat: 0 },
    { case: 'Boston', repeat: 1 },
  ])
})

test('a comparison tells what was cured and caused from what is only hidden', async () => {
  const run = await open(await project(CASES, reply, VARIANT)).runs.compare({ variants: ['clear'] }, control())
  expect(compareDocument(run).comparisons[0].fixFirst).toMatchObject([
    { parameter: null, change: 'caused', base: 0, variant: 1, caused: ['seats'] },
    { parameter: 'city', change: 'cured', base: 3, variant: 0, cured: expect.arrayContaining(CITIES) },
    { parameter: 'seats', change: 'hidden', base: 1, variant: 0, cured: [] },
    { parameter: 'date', change: 'same', base: 1, variant: 1 },
  ])
  expect(await run.report('markdown')).toContain('- Fixed: **city** of **book**, 3 → 0 failures.')
})

test('the window’s list follows the last result of each case', async () => {
  let isMended = false
  const { ask } = await openAsWindow(
    await project(CASES.slice(0, 3), (asked) => [sends({ city: isMended ? `${asked}, US` : asked })]),
  )
  await ask('run.start')
  isMended = true
  await ask('run.start', { cases: ['Austin'] })
  const [{ model }] = await ask('results.list')
  expect((await ask('results.fixList', { model })).rows).toMatchObject([{ parameter: 'city', failures: 2 }])
})
