import { alternativesOf, messagesOf, type Case } from '../format/case'
import type { Project } from '../format/project'
import { defaultsOf } from '../format/settings'
import { own } from '../json'
import { toJson } from '../json-text'
import { sum } from '../numbers'
import { count, formatCost, formatNumber } from '../text'
import { applyVariant, isSystemMessage, systemFor, toolsFor, type OfferedTool } from './applied-variant'
import { isFirstTurn, resolveOptions, selectCases, type RunRequest } from './options'

const REPLY_TOKENS = 80

/** What a run would ask of real endpoints. The mock and scripts cost nothing, and are left out. */
export interface Estimate {
  /** Where the model does as the cases expect. */
  requests: number
  /** Where every conversation runs to `maxSteps`. */
  mostRequests: number
  /** Of the models that have a price. Undefined where none has. */
  cost?: number
  /** The request's own cap. */
  cap?: number
}

/** A Chinese character is about one token, and so are four others. */
function roughTokens(value: unknown): number {
  return toJson(value).replace(/\p{Script=Han}/gu, '....').length / 4
}

/** One turn for each step of calls, and one for the answer. A case that leaves its calls open is taken to have one step. */
function expectedTurns(testCase: Case): number {
  const calls = alternativesOf(testCase)[0]?.calls
  return (calls ? new Set(calls.map((call) => call.step)).size : 1) + 1
}

export function estimateRun(project: Project, request: RunRequest, times = 1): Estimate {
  const { models, variants, repeats } = resolveOptions(project, request)
  const endpoints = models.flatMap((id) => own(project.settings.models, id) ?? [])
  if (endpoints.length === 0) return { requests: 0, mostRequests: 0 }
  const cases = selectCases(project, request).filter((testCase) => !testCase.call)
  const total = { requests: 0, mostRequests: 0, tokens: 0 }
  for (const name of variants) {
    const applied = applyVariant(project, name, own(project.variants, name))
    const sizes = new Map(applied.tools.map(({ id, definition }) => [id, roughTokens(definition)]))
    const sizeOf = (tools: OfferedTool[]): number => sum(tools.map(({ id }) => sizes.get(id)!))
    const sizeOfAll = sizeOf(applied.tools)
    for (const testCase of cases) {
      const most = isFirstTurn(project, request, testCase)
        ? 1
        : (testCase.maxSteps ?? defaultsOf(project.settings).maxSteps)
      const routing = applied.routing ? 1 : 0
      const turns = Math.min(most, expectedTurns(testCase))
      const prompt = roughTokens([
        systemFor(applied, testCase),
        messagesOf(testCase).filter((message) => !isSystemMessage(message)),
      ])
      total.requests += turns + routing
      total.mostRequests += most + routing
      total.tokens += turns * (prompt + (testCase.tools ? sizeOf(toolsFor(applied, testCase)) : sizeOfAll))
    }
  }
  const rounds = repeats * times
  const costs = endpoints.flatMap(({ price }) =>
    price ? (rounds * (total.tokens * price.input + total.requests * REPLY_TOKENS * price.output)) / 1e6 : [],
  )
  return {
    requests: total.requests * rounds * endpoints.length,
    mostRequests: total.mostRequests * rounds * endpoints.length,
    cost: costs.length > 0 ? sum(costs) : undefined,
    cap: request.maxRequests,
  }
}

export function describeEstimate({ requests, mostRequests, cost, cap }: Estimate): string {
  const amount =
    mostRequests > requests
      ? `about ${count(requests, 'request')}, and at most ${formatNumber(mostRequests)}`
      : count(requests, 'request')
  const price = cost === undefined ? '' : ` That costs roughly ${formatCost(cost)} at the prices that you set.`
  const limit = cap === undefined ? '' : ` It stops after ${count(cap, 'request')}.`
  return `It takes ${amount}.${price}${limit}`
}
