import { expect, test } from 'vitest'
import { withValueAt } from '#shared/json'
import { allLiveTools, idsOf, liveToolsOf } from '#shared/runs/live-tools'

const canned = [{ result: 'done' }]
const project = {
  settings: { version: 1, mcpServers: { files: { command: 'files', args: ['scratch'] } } },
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
  expect(idsOf(liveToolsOf(project, request))).toEqual(tools)
})

test.each([
  ['settings.mcpServers.files.args', ['home'], ['write']],
  ['settings.mcpServers.files.env', { ROOT: 'home' }, ['write']],
  ['tools.write.mcp.tool', 'delete', ['write']],
  ['tools.send.http.url', 'http://127.0.0.1/live/send', ['send']],
  ['tools.send.http.method', 'DELETE', ['send']],
  ['tools.send.http.headers', { Authorization: '{{env.LIVE_KEY}}' }, ['send']],
  ['tools.send.description', 'Sends a letter.', []],
  ['tools.send.http.timeoutMs', 10, []],
])('setting %s to %j makes %j reach something else', (path, value, changed) => {
  const before = allLiveTools(project).map(({ reach }) => reach)
  const after = liveToolsOf(withValueAt(project, path.split('.'), value), {})
  expect(idsOf(after.filter(({ reach }) => !before.includes(reach)))).toEqual(changed)
})
