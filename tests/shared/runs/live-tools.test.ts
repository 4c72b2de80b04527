import { expect, test } from 'vitest'
import { liveToolsOf } from '#shared/runs/live-tools'

const canned = [{ result: 'done' }]
const project = {
  settings: { version: 1 },
  tools: {
    write: { mcp: { server: 'files' } },
    send: { http: { method: 'post', url: 'http://127.0.0.1/send' } },
    search: { http: { url: 'http://127.0.0.1/search' } },
    add: { fixtures: canned },
  },
  variants: { dry: { tools: { send: { fixtures: canned } } } },
  suites: {
    main: [
      { id: 'open', input: 'Add.', expect: { calls: [{ tool: 'add' }] } },
      { id: 'narrow', input: 'Add.', tools: ['add', 'search'] },
      { id: 'staged', input: 'Add.', fixtures: { write: canned } },
      { id: 'brief', input: 'Add.', firstTurn: true },
      { id: 'alone', call: { tool: 'write' } },
    ],
  },
}

test.each([
  [{}, ['send', 'write']],
  [{ cases: ['open'] }, ['send', 'write']],
  [{ cases: ['narrow', 'brief', 'alone'] }, []],
  [{ cases: ['staged'] }, ['send']],
  [{ variants: ['dry'] }, ['write']],
  [{ firstTurn: true }, []],
  [{ replay: 'recording.jsonl' }, []],
])('a run of %j could call %j for real', (request, tools) => {
  expect(liveToolsOf(project, request)).toEqual(tools)
})
