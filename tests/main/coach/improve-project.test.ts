import { expect, onTestFinished, test } from 'vitest'
import { Engine } from '#main/engine/engine'
import { planImprovement } from '#shared/coach/improve-plan'
import { bestOf } from '#shared/coach/improvement'
import { PARAMETER_RULES } from '#shared/coach/rules/parameter-rules'
import { Language, literal } from '#shared/coach/rules/subject'
import { OFFERED_MODELS } from '#shared/models/offered'
import { chatReply, startServer } from '../../support/server'
import { tempProject } from '../../support/project'
import { startTrips } from '../../support/trips'

const control = {
  get signal() {
    return new AbortController().signal
  },
}

function open(dir: string) {
  const engine = new Engine(dir, { isTrusted: true })
  onTestFinished(() => engine.close())
  return engine
}

test('rules alone mend the whole project, and only what helps is kept', async () => {
  const { dir, server } = await startTrips()
  const engine = open(dir)
  const { report, record } = await engine.coach.improve({ proposer: 'none' }, control)
  expect(report).toMatchObject({
    tool: null,
    outcome: 'better',
    variant: 'improved',
    comparison: { cases: 20, delta: 0.5 },
  })
  const { tools } = engine.project.variants.improved
  expect(Object.keys(tools)).toEqual(['find_hotel'])
  expect(tools.find_hotel).toEqual({
    parameters: {
      properties: {
        city: { description: expect.stringMatching(/^Where to stay\. Always write it in this form: 'Town\d+, XY', /) },
        view: {
          description:
            'The view that the user names. Optional. If the user does not ask for a specific one, leave it out. Never guess.',
        },
      },
    },
  })
  const examples = bestOf(report).changes.flatMap((change) => change.examples)
  expect(examples.map((example) => report.working.includes(example.case))).toEqual([true, true, true])
  // Nothing helps the trains, so each try is dropped after a few of their eight working cases.
  const trains = report.candidates.filter(({ changes }) => changes[0].parameter === 'line')
  expect(new Set(trains.map(({ fate, cases }) => `${fate} ${cases}`))).toEqual(new Set(['dropped-early 6']))

  const trials = [...engine.history.open(record.id).trials()]
  const variantsOn = (ids: string[]) =>
    new Set(trials.filter((trial) => ids.includes(trial.case)).map(({ variant }) => variant))
  expect(variantsOn(report.heldOut)).toEqual(new Set(['base', report.best]))
  expect(variantsOn(report.working.filter((id) => id.startsWith('time')))).toEqual(new Set(['base', report.best]))
  expect(new Set(report.heldOut.map((id) => id.split('-')[0])).size).toBe(3)
  const wordings = JSON.stringify(server.requests.map(({ body }) => body.tools))
  expect(report.heldOut.filter((id) => wordings.includes(id.split('-')[1]))).toEqual([])
})

test('plays half of each tool’s working cases with the tools in reverse', async () => {
  const { dir, server } = await startTrips()
  const { report } = await open(dir).coach.improve({ proposer: 'none' }, control)
  const firstPass = server.requests.slice(0, report.working.length)
  const tally = {}
  for (const { body } of firstPass) {
    const key = `${body.messages.at(-1).content.split(' ')[0]} after ${body.tools[0].function.name}`
    tally[key] = (tally[key] ?? 0) + 1
  }
  expect(tally).toEqual({
    'Hotel after find_hotel': 5,
    'Hotel after get_time': 5,
    'Train after find_hotel': 4,
    'Train after get_time': 4,
    'Time after find_hotel': 1,
    'Time after get_time': 1,
  })
})

test('writes Chinese into a Chinese description, and keeps to the one tool that is named', async () => {
  const { dir } = await startTrips({ description: '查找酒店。', city: '入住的城市' })
  const { report } = await open(dir).coach.improve({ tool: 'find_hotel', proposer: 'none' }, control)
  expect(bestOf(report).changes.map(({ text }) => text)).toEqual([
    expect.stringMatching(/^入住的城市。一律写成这种形式：'Town.*逗号后面的部分。$/),
    '用户所说的 view。可选。用户没有指定时不要填写，不要猜测。',
  ])
  expect(new Set(report.candidates.map(({ changes }) => changes[0].tool))).toEqual(new Set(['find_hotel']))
})

test.each([45, 95])('stopped after %i requests, it resumes to the same end and repeats no trial', async (limit) => {
  const request = { proposer: 'none', concurrency: 1 }
  const whole = await open((await startTrips()).dir).coach.improve(request, control)
  const abort = new AbortController()
  let sent = 0
  const { dir, server } = await startTrips({ refuses: () => (++sent === limit && abort.abort(), false) })
  const engine = open(dir)
  const { record } = await engine.coach.improve(request, abort)
  expect(record.status).toBe('stopped')
  await engine.runs.resume(undefined, {}, control)
  expect(engine.coach.result(record.id).report).toMatchObject({
    outcome: 'better',
    candidates: whole.report.candidates,
  })
  expect(server.requests.length).toBe(whole.report.requests + 1)
})

test('tells the time from the last run', async () => {
  const engine = open((await startTrips()).dir)
  expect((await engine.coach.planImprove({})).msPerTrial).toBeUndefined()
  await engine.runs.run({}, control)
  expect((await engine.coach.planImprove({})).msPerTrial).toBeGreaterThan(0)
})

test('teaches one form where a few labels disagree, and none where many do', () => {
  const rows = [
    ['Ely', 'Ely, UK'],
    ['Rye, UK', 'Rye'],
    ['Wem', 'Wem, UK'],
  ]
  const faults = rows.map(([sent, due]) => ({ case: sent, pattern: 'format', sent, due }))
  const cases = rows.map(([id]) => ({ id, input: id }))
  const subject = { tools: { act: {} }, tool: 'act', path: '/parameters/description', cases, demands: [] }
  const phrasings = PARAMETER_RULES.form.phrase(subject, faults, new Language(false)).join('\n')
  expect(phrasings).toContain("For 'Ely' send 'Ely, UK'. For 'Wem' send 'Wem, UK'.")
  expect(phrasings).not.toContain('Rye')

  const demands = ['Ely, UK', 'Rye', 'Wem, UK', 'Ayr'].map((due) => ({ path: subject.path, due: [due] }))
  expect(PARAMETER_RULES.form.phrase({ ...subject, demands }, faults, new Language(false))).toEqual([])
})

test.each([
  [{ tags: ['a', 2, true, null] }, "{'tags': ['a', 2, true, null]}"],
  ["O'Hare", '"O\'Hare"'],
  ['a "b"\nc', '"a \\"b\\"\\nc"'],
])('shows %j in single quotes, unless those would be ambiguous', (value, shown) => {
  expect(literal(value)).toBe(shown)
})

const string = { type: 'string' }
const each = (make: (n: number) => unknown[]) => Array.from({ length: 8 }, (_, index) => make(index + 13))

// Each row gives, for each case: the request, the calls that are due, and those that the model makes whatever it reads.
test.each([
  ['Use the format DD/MM/YYYY.', { a: string }, each((n) => [`On May ${n}`, { a: `${n}/05/2024` }, { a: `May ${n}` }])],
  ['HH:MM, on the 24-hour clock', { a: string }, each((n) => [`At 7:${n} pm`, { a: `19:${n}` }, { a: `7:${n} pm` }])],
  [
    'YYYY-MM-DDTHH:MM:SS±hh:mm',
    { a: string },
    each((n) => [`At 7:${n}`, { a: `2026-03-05T07:${n}:00+08:00` }, { a: `7:${n}` }]),
  ],
  ["It always ends with '市'.", { a: string }, each((n) => [`去城${n}`, { a: `城${n}市` }, { a: `城${n}` }])],
  [
    "For 'crimson' send 'red'.",
    { a: { type: 'array', items: { oneOf: [{ const: 'red' }, { const: 'blue' }] } } },
    each((n) => [`In crimson ${n}`, { a: ['red'] }, { a: ['crimson'] }]),
  ],
  [
    'Use the format YYYY-MM-DD.',
    { a: string },
    each((n) => [`Tomorrow ${n}`, { a: '{{now+1d:date}}' }, { a: 'tomorrow' }]),
  ],
  ["It always starts with 'ORD-'.", { a: string }, each((n) => [`Order ${n}`, { a: `ORD-${n}` }, { a: `${n}` }])],
  [
    'Multiply the user’s number by 100.',
    { a: { type: 'number' } },
    each((n) => [`Pay $${n}`, { a: n * 100 }, { a: n }]),
  ],
  ['Use the code of 3 capital letters', { a: string }, each((n) => [`${n} euros`, { a: 'EUR' }, { a: 'euros' }])],
  ["Send a list, such as ['x", { a: { type: 'array' } }, each((n) => [`Tag x${n}`, { a: [`x${n}`] }, { a: `x${n}` }])],
  [
    "For 'garden' send 'park'.",
    { a: { enum: ['park', 'zoo'] } },
    each((n) => [`A garden ${n}`, { a: 'park' }, { a: 'garden' }]),
  ],
  [
    "Use true if the user says something like 'rush'.",
    { a: { type: 'boolean' } },
    each((n) => [`Rush ${n}`, { a: true }, {}]),
  ],
  [
    "Unless the user names one, send 'a': 'any'.",
    { a: { ...string, default: 'any' } },
    each((n) => [`Go ${n}`, {}, { a: 'red' }]),
  ],
  [
    'Never put here what belongs in `b`.',
    { a: string, b: string },
    each((n) => [`By Ann${n}`, { b: `Ann${n}` }, { a: `Ann${n}` }]),
  ],
  [
    "Always set it when the user mentions it, such as 'C",
    { a: { type: 'array', items: { type: 'object', properties: { b: string } } } },
    each((n) => [`Via C${n}`, { a: [{ b: `C${n}` }] }, { a: [{}] }]),
  ],
  ["Use this tool, not `other`, when the user mentions 'parcel'.", {}, each((n) => [`My parcel ${n}`, {}, 'other'])],
  ["Not for requests that mention 'joke'.", {}, each((n) => [`A joke ${n}`, null, {}])],
])('a rule writes: %s', async (sentence, properties, rows) => {
  const server = await startServer(({ body }) => {
    const sent = rows.find(([input]) => input === body.messages.at(-1).content)![2]
    return chatReply([sent === 'other' ? ['other', {}] : ['act', sent]])
  })
  const dir = tempProject({
    'callsheet.yaml': server.settings({}, { firstTurn: true }),
    'tools/act.yaml': { description: 'Does it.', parameters: { type: 'object', properties } },
    'tools/other.yaml': { description: 'Does more.' },
    'cases/all.yaml': rows.map(([input, args], id) => ({
      id: `c${id}`,
      input,
      expect: { calls: args ? [{ tool: 'act', args }] : [] },
    })),
  })
  const { report } = await open(dir).coach.improve({ proposer: 'none', rounds: 1 }, control)
  const texts = report.candidates.map(({ changes }) => changes[0].text).join('\n')
  expect(texts).toContain(sentence)
  expect(texts).not.toMatch(/tomorrow|\{\{/i)
  expect(report.outcome).toBe('nothing-better')
})

test('a model that is too small to write is not the proposer unless it is named', async () => {
  const { dir } = await startTrips()
  const tiny = { provider: 'local', model: OFFERED_MODELS.find((offer) => offer.isTooSmallToWrite)!.model }
  const { project } = open(dir)
  const withTiny = { ...project, settings: { ...project.settings, models: { ...project.settings.models, tiny } } }
  const proposerOf = (request) => planImprovement(withTiny, request, { failing: new Set() }).proposer
  expect([{ model: 'tiny' }, { model: 'tiny', proposer: 'tiny' }, {}].map(proposerOf)).toEqual([
    'none',
    'tiny',
    'local',
  ])
})
