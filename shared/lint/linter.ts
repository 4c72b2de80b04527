import type { Project } from '../format/project'
import type { Tool } from '../format/tool'
import { count, suggest } from '../text'
import { checkDescription } from './checks/description'
import { checkMentions } from './checks/mentions'
import { checkParameters } from './checks/parameters'
import { checkProviders } from './checks/providers'
import { checkWrittenResults } from './checks/results'
import { checkSchema } from './checks/schema'
import { findLookalikes, toolTermsOf, type ToolTerms } from './checks/similar'
import { checkStatedValues } from './checks/stated-values'
import { coverageOf, type Coverage } from './coverage'
import { findingsOf, type Finding, type Remark } from './finding'
import { RULE_IDS } from './rules'
import { subjectOf } from './subject'
import { targetsOf, type Target } from './targets'

const MOST_TOOLS = [
  { target: 'openai', provider: 'OpenAI', limit: 128, severity: 'warning' },
  { target: 'anthropic-strict', provider: 'Anthropic’s strict mode', limit: 20, severity: 'error' },
  { target: 'gemini', provider: 'Gemini', limit: 512, severity: 'error' },
] as const

/** All that can be known of a tool without looking at the others. */
interface Reading {
  key: string
  findings: Finding[]
  /** Each holds unless some tool has that name. */
  suspicions: { name: string; finding: Finding }[]
  toolTerms: ToolTerms
}

const readings = new WeakMap<Tool, Reading>()

/**
 * The findings that need neither the history nor a user's pattern to be run, those turned off included.
 * Only the tools and suites that are new objects are read again, so it can follow every keystroke.
 */
export function lintDefinitions(project: Project): Finding[] {
  const targets = targetsOf(project.settings)
  const tools = Object.entries(project.tools).map(([id, tool]) => read(id, tool, targets))
  const names = new Set(tools.map(({ toolTerms }) => toolTerms.name))
  const suites = Object.values(project.suites).map(coverageOf)
  const offersAll = suites.some((suite) => suite.offersAll) || suites.every((suite) => suite.mostOffered === 0)
  const lookalikes = findLookalikes(
    tools.map(({ toolTerms }) => toolTerms),
    (left, right) => offersAll || suites.some(({ offers }) => offers.get(left)?.some((ids) => ids.includes(right))),
  )
  const expected = new Set(suites.flatMap((suite) => [...suite.expected]))

  // A fix must not give two tools one name.
  const claimed = new Set(names)
  const withoutTakenName = (finding: Finding): Finding => {
    if (finding.rule !== 'tool-name' || !finding.fix) return finding
    const name = String(finding.fix.changes[0]!.value)
    if (claimed.has(name)) return { ...finding, fix: undefined }
    claimed.add(name)
    return finding
  }
  const ofTools = tools.flatMap(({ findings, suspicions, toolTerms: { id } }) => {
    const remarks: Remark[] = []
    const lookalike = lookalikes.get(id)
    if (lookalike) {
      const message = `The description reads like that of \`${lookalike.id}\`. Say what sets this tool apart.`
      remarks.push({ rule: 'similar-tools', path: ['description'], message })
    }
    if (!expected.has(id)) remarks.push({ rule: 'untested-tool', path: [], message: 'No case expects this tool.' })
    const confirmed = suspicions.filter(({ name }) => !names.has(name)).map(({ finding }) => finding)
    return [...findings.map(withoutTakenName), ...confirmed, ...findingsOf(remarks, { tool: id })]
  })
  const mostOffered = offersAll ? tools.length : Math.max(...suites.map((suite) => suite.mostOffered))
  return [...findingsOf(checkProject(project, targets, suites, mostOffered)), ...ofTools]
}

function read(id: string, tool: Tool, targets: Set<Target>): Reading {
  const key = [id, ...targets].join('/')
  let reading = readings.get(tool)
  if (reading?.key === key) return reading
  const subject = subjectOf(id, tool)
  const remarks = [
    ...checkSchema(subject),
    ...checkProviders(subject, targets),
    ...checkDescription(subject),
    ...checkParameters(subject),
    ...checkStatedValues(subject),
    ...checkWrittenResults(tool),
    ...checkRuleNames(tool),
  ]
  reading = {
    key,
    findings: findingsOf(remarks, { tool: id }),
    suspicions: Array.from(checkMentions(subject), ({ name, remark }) => ({
      name,
      finding: findingsOf([remark], { tool: id })[0]!,
    })),
    toolTerms: toolTermsOf(id, subject),
  }
  readings.set(tool, reading)
  return reading
}

function* checkProject(
  project: Project,
  targets: Set<Target>,
  suites: Coverage[],
  mostOffered: number,
): Generator<Remark> {
  yield* checkRuleNames(project.settings)
  for (const { target, provider, limit, severity } of MOST_TOOLS) {
    if (!targets.has(target) || mostOffered <= limit) continue
    const message = `A request offers ${count(mostOffered, 'tool')}, and ${provider} takes ${limit}. List each case’s \`tools\`.`
    yield { rule: 'too-many-tools', severity, path: ['models'], message }
  }
  if (mostOffered > 0 && !suites.some((suite) => suite.hasNegativeCase)) {
    const message = 'No case checks that the model calls nothing. Add a near miss with `expect: { calls: [] }`.'
    yield { rule: 'no-negative-case', path: [], message }
  }
}

function* checkRuleNames({ lint }: Pick<Tool, 'lint'>): Generator<Remark> {
  for (const [index, name] of (lint?.off ?? []).entries()) {
    if (!RULE_IDS.some((rule) => rule === name))
      yield {
        rule: 'unknown-rule',
        path: ['lint', 'off', index],
        message: `There is no rule \`${name}\`.${suggest(name, RULE_IDS)}`,
      }
  }
}
