import { resolve } from 'node:path'
import { expectedTools, type Case } from '#shared/format/case'
import { mayWrite } from '#shared/format/effects'
import { allCases } from '#shared/format/project'
import { defaultsOf } from '#shared/format/settings'
import type { Json } from '#shared/json'
import { isSystemMessage, systemFor } from '#shared/runs/applied-variant'
import { count } from '#shared/text'
import { pathFromExport } from '../bodies'
import { carried } from '../carry/carry'
import type { Imports } from '../imports'
import { agentModel, agentPrompt } from '../selection'
import type { ExportFile, Selection } from '../types'
import { asImported, literal, moduleFile, objectOf, optional, quoted } from './syntax'
import type { NamedTool } from './tool-module'

/** What the test file declares or imports besides the tools. */
export const TEST_NAMES =
  `afterAll checkCase closeMcpServers createModel describe execSync fresh settings suite test vi URL`.split(' ')

const TEST_TIMEOUT_MS = 300_000

export function casesModule(
  selection: Selection,
  named: NamedTool[],
  imports: Imports,
): { file: ExportFile; notes: string[] } {
  const { project } = selection
  const ids = new Set(named.map(({ id }) => id))
  const canWrite = (testCase: Case): boolean =>
    [...expectedTools(testCase), ...(testCase.tools ?? [])].every((id) => ids.has(id))
  const vitest = (name: string): string => imports.add('vitest', name)
  const test = ({ script: _script, ...testCase }: Case): string => {
    // A server's instructions go with its tools, and follow any prompt that the case brings.
    const system = systemFor(selection.applied, { tools: [...ids], ...testCase }) ?? ''
    const messages = testCase.messages?.filter((message) => !isSystemMessage(message))
    const written = { ...testCase, messages, system: system === (agentPrompt(selection) ?? '') ? undefined : system }
    return `${vitest('test')}(${quoted(testCase.id)}, ${imports.add(carried('cases'), 'checkCase')}(suite, ${literal(written as Json)}))`
  }
  const suites = Object.entries(project.suites).flatMap(([suite, cases]) => {
    const tests = cases.filter(canWrite).map(test)
    return tests.length > 0
      ? `${vitest('describe')}(${quoted(suite)}, { timeout: ${TEST_TIMEOUT_MS} }, () => {\n${tests.join('\n\n')}\n})`
      : []
  })
  const paragraphs =
    suites.length > 0
      ? [suiteOf(selection, named, imports), closing(named, imports), ...suites]
      : [`${vitest('test')}.todo("No case uses only the exported tools")`]
  const left = allCases(project).filter((testCase) => !canWrite(testCase)).length
  return {
    file: moduleFile('cases.test.ts', imports, paragraphs),
    notes: left > 0 ? [`The tests leave out ${count(left, 'case')} for tools that are not exported.`] : [],
  }
}

function closing(named: NamedTool[], imports: Imports): string | undefined {
  if (!named.some(({ body }) => body === 'mcp')) return undefined
  return `${imports.add('vitest', 'afterAll')}(${imports.add('./index.js', 'closeMcpServers')})`
}

function suiteOf(selection: Selection, named: NamedTool[], imports: Imports): string {
  const { project } = selection
  const { repeats, firstTurn } = defaultsOf(project.settings)
  const runsUsersCode = ({ body }: NamedTool): boolean => ['code', 'original', 'handler'].includes(body)
  const isFresh = (one: NamedTool): boolean => runsUsersCode(one) && !one.tool.fixtures && one.tool.state !== 'shared'
  const tools = named.map((one) => {
    const { id, tool, body, variable } = one
    // Nothing is known of what a handler does, or of an original that the project does not run.
    const isUnknown = body === 'handler' || body === 'original'
    return objectOf({
      id: quoted(id),
      exported: isFresh(one) ? `fresh.${variable}` : imports.add('./index.js', variable),
      name: optional(project.tools[id]!.name),
      mayWrite: (isUnknown ? tool.effects !== 'read' : mayWrite(tool, project)) ? 'true' : undefined,
      fixtures: isUnknown ? optional(tool.fixtures as Json | undefined) : undefined,
      renameArgs: optional(one.renameArgs),
    })
  })
  const reload = named.some(isFresh)
    ? `${imports.add('vitest', 'vi')}.resetModules()\nconst fresh = await import("./index.js")\n`
    : ''
  const members = objectOf({
    now: optional(project.settings.now),
    repeats: repeats > 1 ? String(repeats) : undefined,
    firstTurn: firstTurn ? 'true' : undefined,
    reset: resetOf(selection, imports),
    loadTools: `async () => {\n${reload}return [${tools.join(', ')}]\n}`,
  })
  const model = agentModel(selection)
    ? `${imports.add('./agent.js', 'createModel')},`
    : '// TODO: give `createModel`. Until then, the cases that ask a model are skipped.'
  return `const suite: ${imports.add(carried('cases'), 'type Suite')} = {\n...${imports.add('./agent.js', 'settings')},\n${model}\n${members.slice(1)}`
}

function resetOf(selection: Selection, imports: Imports): string | undefined {
  const { command, code, timeoutMs } = selection.project.settings.reset ?? {}
  if (command) {
    const cwd = `new URL(${quoted(encodeURI(`${pathFromExport(selection, selection.dir)}/`))}, import.meta.url)`
    return `() => ${imports.add('node:child_process', 'execSync')}(${quoted(command)}, ${objectOf({ cwd, timeout: optional(timeoutMs) })})`
  }
  if (!code) return undefined
  const [file = '', name = 'default'] = code.split('#')
  if (file.endsWith('.py'))
    return `() => { throw new Error(${quoted(`The tests cannot run ${code}. Give the project's reset as a command.`)}) }`
  return `async () => (await import(${quoted(asImported(pathFromExport(selection, resolve(selection.dir, file))))})).${name}()`
}
