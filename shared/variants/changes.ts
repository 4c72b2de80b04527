import type { Project } from '../format/project'
import { definitionOf, type Tool } from '../format/tool'
import type { Overlay, Variant } from '../format/variant'
import { asText, isObject, own, type Json } from '../json'
import { overlayTool } from '../runs/applied-variant'

/** One piece of text that a variant changes. Text that is absent is empty. */
interface TextChange {
  /** Where it is, with names in backticks. */
  part: string
  before: string
  after: string
}

export function changesOf({ settings, tools }: Pick<Project, 'settings' | 'tools'>, variant: Variant): TextChange[] {
  const system = settings.system ?? ''
  return [
    { part: 'System prompt', before: system, after: variant.system ?? system },
    ...Object.entries(variant.instructions ?? {}).map(([server, after]) => ({
      part: `Instructions of \`${server}\``,
      before: own(settings.mcpServers, server)?.instructions ?? '',
      after,
    })),
    { part: 'Routing', before: '', after: variant.routing ? 'A category first, and a tool second' : '' },
    ...Object.entries(variant.tools ?? {}).flatMap(([id, overlay]) => toolChanges(id, own(tools, id) ?? {}, overlay)),
  ].filter(({ before, after }) => before !== after)
}

/** What a variant touches, in a few words. */
export function describeVariant({ system, instructions, routing, tools = {} }: Variant): string {
  const parts = [
    ...Object.keys(tools),
    system !== undefined && 'system prompt',
    instructions && 'server instructions',
    routing && 'routing',
  ]
  return parts.filter(Boolean).join(', ') || 'no change yet'
}

function toolChanges(id: string, tool: Tool, overlay: Overlay): TextChange[] {
  const textsOf = (version: Tool): Map<string, string> => {
    const { parameters, ...rest } = definitionOf(id, version)
    return new Map([
      ...Object.entries(rest),
      ...leavesOf(parameters, []),
      ['fixtures', asText((version.fixtures as Json) ?? '')],
    ])
  }
  const [before, after] = [textsOf(tool), textsOf(overlayTool(tool, overlay))]
  return [
    ...[...new Set([...before.keys(), ...after.keys()])].map((key) => ({
      part: `\`${id}\` ${key}`,
      before: before.get(key) ?? '',
      after: after.get(key) ?? '',
    })),
    ...Object.entries(overlay.renameArgs ?? {}).map(([key, shown]) => ({
      part: `\`${id}\` name of \`${key}\``,
      before: key,
      after: shown,
    })),
  ]
}

function leavesOf(value: Json, path: string[]): [string, string][] {
  if (isObject(value) && Object.keys(value).length > 0)
    return Object.entries<Json>(value).flatMap(([key, child]) => leavesOf(child, [...path, key]))
  const place = path.slice(0, -1).filter((key, index) => key !== 'properties' || path[index - 1] === 'properties')
  return [[`${path.at(-1)} of ${place.length > 0 ? `\`${place.join('.')}\`` : 'the schema'}`, asText(value)]]
}
