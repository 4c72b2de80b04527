import { hash } from 'node:crypto'
import type { Case } from '#shared/format/case'
import { basisOf, criteriaOf } from '#shared/format/criteria'
import type { Project } from '#shared/format/project'
import { connectionOf, defaultsOf } from '#shared/format/settings'
import { parseCodeReference } from '#shared/format/tool'
import { mapValues, own } from '#shared/json'
import { toJson } from '#shared/json-text'
import { memoize } from '#shared/maps'
import { toolsFor, type AppliedVariant, type OfferedTool } from '#shared/runs/applied-variant'
import { instructionsFor } from '#shared/runs/server-instructions'

export function digest(value: unknown): string {
  return hash('sha1', toJson(value), 'base64url').slice(0, 16)
}

export function caseDigest({
  input,
  messages,
  call,
  system,
  maxSteps,
  firstTurn,
  script,
  now,
  followUps = [],
}: Case): string {
  // Only where there are any, so that the trials of an older history stay fresh.
  const later = [...(now === undefined ? [] : [{ now }]), ...followUps.map((followUp) => followUp.input)]
  return digest([input, messages, call, system, maxSteps, firstTurn, script, ...later])
}

/** Makes the function that sums up all that a trial depends on. Of the expectation, only what needs a ruling is part of it. */
export function fingerprinter(
  project: Project,
  applied: AppliedVariant,
  model: string,
  digestOf = caseDigest,
): (testCase: Case) => string {
  const { settings, sources, imports } = project
  const servers = new Map(Object.entries(mapValues(settings.mcpServers ?? {}, connectionOf)))
  const toolDigest = memoize(({ id, definition, tool: { lint: _lint, ...tool } }: OfferedTool) =>
    digest([
      id,
      definition,
      tool,
      tool.code && own(sources, parseCodeReference(tool.code).file),
      tool.mcp && servers.get(tool.mcp.server),
      // Only where there are any, so that the trials of other tools in an older history stay fresh.
      ...Object.entries((tool.code && own(imports, parseCodeReference(tool.code).file)) || {}),
    ]),
  )
  const toolsDigest = memoize((tools: OfferedTool[]) => digest(tools.map(toolDigest)))
  const { price: _price, ...modelSettings } = own(settings.models, model) ?? {}
  const context = digest([modelSettings, applied.system, applied.routing, settings.now, defaultsOf(settings).maxSteps])
  const instructionsDigest = ({ tools }: Case): string =>
    instructionsFor(applied.instructions, tools)
      .map(({ server, text }) => digest([server, text]))
      .join('')
  const rulingsDigest = (testCase: Case): string =>
    criteriaOf(testCase)
      .map((criterion) => digest([criterion, basisOf(project, criterion)]))
      .join('')
  return (testCase) =>
    `${digestOf(testCase)}${toolsDigest(toolsFor(applied, testCase))}${testCase.call ? '' : context + instructionsDigest(testCase)}${rulingsDigest(testCase)}`
}
