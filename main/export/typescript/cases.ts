import type { BaseMessage } from '@langchain/core/messages'
import { alternativesOf, expectedTools, messagesOf, type Case, type Expectation } from '#shared/format/case'
import { allCases } from '#shared/format/project'
import { defaultsOf } from '#shared/format/settings'
import { mapValues, own, type Json } from '#shared/json'
import { toModelNames, type OfferedTool } from '#shared/runs/applied-variant'
import { count } from '#shared/text'
import { renameArguments } from '#shared/refactor/renaming'
import { toLangChain } from '../../runs/messages'
import type { Imports } from '../imports'
import { agentModel } from '../selection'
import type { ExportFile, Selection } from '../types'
import { literal, moduleFile, objectOf, optional, prose, quoted } from './syntax'
import type { NamedTool } from './tool-module'

/** What the test file declares or imports besides the tools. */
export const TEST_NAMES = `afterAll askOnce assertMet assertOutcome call callAlone closeMcpServers converse createModel
  describe fillNow model modelTest now options repeat settings test trials vi withFixtures`.split(/\s+/)

const TEST_TIMEOUT_MS = 300_000
/** Stands for the date while a conversation is converted, so that the test can fill it in when it runs. */
const NOW = '{{now}}'

export function casesModule(
  selection: Selection,
  named: NamedTool[],
  imports: Imports,
): { file: ExportFile; notes: string[] } {
  const { project } = selection
  const writer = new CaseWriter(selection, named, imports)
  const vitest = (name: string): string => imports.add('vitest', name)
  const suites = Object.entries(project.suites).flatMap(([suite, cases]) => {
    const tests = cases.filter((testCase) => writer.canWrite(testCase)).map((testCase) => writer.test(testCase))
    return tests.length > 0
      ? `${vitest('describe')}(${quoted(suite)}, { timeout: ${TEST_TIMEOUT_MS} }, () => {\n${tests.join('\n\n')}\n})`
      : []
  })
  const left = allCases(project).filter((testCase) => !writer.canWrite(testCase)).length
  const file = moduleFile('cases.test.ts', imports, [
    writer.setup(),
    named.some(({ tool }) => tool.mcp)
      ? `${vitest('afterAll')}(${imports.add('./index.js', 'closeMcpServers')})`
      : undefined,
    ...(suites.length > 0 ? suites : [`${vitest('test')}.todo("No case uses only the exported tools")`]),
  ])
  return {
    file,
    notes: left > 0 ? [`The tests leave out ${count(left, 'case')} for tools that are not exported.`] : [],
  }
}

class CaseWriter {
  #selection: Selection
  #tools: Map<string, NamedTool>
  #imports: Imports
  #asksModel = false

  constructor(selection: Selection, tools: NamedTool[], imports: Imports) {
    this.#selection = selection
    this.#tools = new Map(tools.map((tool) => [tool.id, tool]))
    this.#imports = imports
  }

  canWrite(testCase: Case): boolean {
    return [...expectedTools(testCase), ...(testCase.tools ?? [])].every((id) => this.#tools.has(id))
  }

  /** What the tests written so far share. */
  setup(): string | undefined {
    if (!this.#asksModel) return undefined
    const now = optional(this.#selection.project.settings.now)
    const settings = `...${this.#imports.add('./agent.js', 'settings')}${now ? `, now: ${now}` : ''}`
    if (agentModel(this.#selection))
      return `const options = () => ({ ${settings}, model: ${this.#imports.add('./agent.js', 'createModel')}() })`
    const type = this.#imports.add('@langchain/core/language_models/chat_models', 'type BaseChatModel')
    return `// TODO: give a chat model. Until then, the cases that ask one are skipped.
      const model = undefined as ${type} | undefined
      const modelTest = test.skipIf(!model)
      const options = () => ({ ${settings}, model: model! })`
  }

  test(testCase: Case): string {
    const title = quoted(testCase.id)
    this.#imports.add('vitest', 'test')
    if (testCase.call) return `test(${title}, async () => {\n${this.#loneCall(testCase)}\n})`
    const isFirstTurn = testCase.firstTurn ?? defaultsOf(this.#selection.project.settings).firstTurn
    const alternatives = alternativesOf(testCase).filter(({ calls }) => calls || !isFirstTurn)
    if (alternatives.length === 0)
      return `test.todo(${title}) // A first-turn case judges calls only, and this one lists none.`
    this.#asksModel = true
    const expected = oneOrList(alternatives.map((item) => this.#expectation(item, isFirstTurn)))
    return `${agentModel(this.#selection) ? 'test' : 'modelTest'}(${title}, async () => {
      const trials = await ${this.#trials(testCase, isFirstTurn)}
      ${this.#helper('assertMet')}(trials, ${expected}${testCase.minPassRate === undefined ? '' : `, ${testCase.minPassRate}`})
    })`
  }

  #helper(name: string): string {
    return this.#imports.add('./support/cases.js', name)
  }

  #tool(id: string, { fixtures }: Pick<Case, 'fixtures'> = {}): string {
    const tool = this.#tools.get(id)!
    const variable = this.#imports.add('./index.js', tool.variable)
    const replaced = own(fixtures, id)?.map((fixture) =>
      fixture.when === undefined ? fixture : { ...fixture, when: renameArguments(fixture.when, tool.renameArgs ?? {}) },
    )
    return replaced ? `${this.#helper('withFixtures')}(${variable}, ${literal(replaced as Json)})` : variable
  }

  #loneCall(testCase: Case): string {
    const { tool, args = {} } = testCase.call!
    const sent = literal(toModelNames(this.#tools.get(tool)!, args))
    return `const call = await ${this.#helper('callAlone')}(${this.#tool(tool, testCase)}, ${sent})
      ${this.#helper('assertOutcome')}(call, ${oneOrList(alternativesOf(testCase).map(({ result, error }) => objectOf({ result: optional(result), error: optional(error) })))})`
  }

  #trials(testCase: Case, isFirstTurn: boolean): string {
    const ids = testCase.tools ?? (testCase.fixtures && [...this.#tools.keys()])
    const overrides = objectOf({
      tools: ids && `[${[...new Set(ids)].map((id) => this.#tool(id, testCase)).join(', ')}]`,
      system: testCase.system === undefined ? undefined : prose(testCase.system),
      maxSteps: optional(testCase.maxSteps),
    })
      .slice(1, -1)
      .trim()
    const options = overrides ? `{ ...options(), ${overrides} }` : 'options()'
    const trial = `${this.#helper(isFirstTurn ? 'askOnce' : 'converse')}(${options}, ${this.#conversation(testCase)})`
    const { repeats } = defaultsOf(this.#selection.project.settings)
    return repeats > 1 ? `${this.#helper('repeat')}(${repeats}, () => ${trial})` : trial
  }

  #conversation(testCase: Case): string {
    const { project } = this.#selection
    const asOffered = (name: string): OfferedTool | undefined =>
      [...this.#tools.values()].find(({ id }) => (project.tools[id]!.name ?? id) === name)
    const messages = toLangChain(
      { messages: messagesOf(testCase), now: project.settings.now ?? NOW },
      new Set(),
      asOffered,
    )
    return `[${messages.map((message) => this.#message(message)).join(', ')}]`
  }

  #message(message: BaseMessage): string {
    const {
      type,
      content,
      tool_calls: calls,
      tool_call_id: callId,
    } = message as BaseMessage & { tool_calls?: Json[]; tool_call_id?: string }
    const text = literal(content as Json)
    const hasNow = typeof content === 'string' && content.includes(NOW) && (type === 'human' || type === 'system')
    const filled = hasNow ? `${this.#imports.add('./support/graph.js', 'fillNow')}(${text})` : text
    if (type === 'human' && typeof content === 'string') return filled
    return objectOf({
      role: quoted(type),
      content: filled,
      tool_calls: calls?.length ? literal(calls) : undefined,
      tool_call_id: optional(callId),
    })
  }

  #expectation({ calls, extraCalls = calls === undefined, answer }: Expectation, isFirstTurn: boolean): string {
    const lowest = Math.min(...(calls ?? []).map(({ step = 0 }) => step))
    const written = (calls ?? [])
      .filter(({ step = 0 }) => !isFirstTurn || step === lowest)
      .map(({ tool, args, result, error, ...flags }) =>
        objectOf({
          tool: this.#tool(tool),
          ...mapValues<Json | undefined, string | undefined>(flags, optional),
          args:
            args === undefined ? undefined : literal(renameArguments(args, this.#tools.get(tool)!.renameArgs ?? {})),
          ...(!isFirstTurn && { result: optional(result), error: optional(error) }),
        }),
      )
    return objectOf({
      calls: `[${written.join(', ')}]`,
      extraCalls: extraCalls ? 'true' : undefined,
      answer: isFirstTurn ? undefined : optional(answer),
    })
  }
}

function oneOrList(items: string[]): string {
  return items.length === 1 ? items[0]! : `[${items.join(', ')}]`
}
