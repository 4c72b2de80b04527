// Comparing the working tree with a git ref. Each is a variant that exists only in that run.
import { cutToFirstTurn } from '../compare/first-turn'
import { variantOfRef, WORKING_TREE } from '../compare/sides'
import { linkedTools, serverOf, type Link, type SourceTool } from '../format/link'
import type { Project } from '../format/project'
import { definitionOf, type Tool } from '../format/tool'
import type { Overlay, Variant } from '../format/variant'
import { mapValues, own, unlessEmpty, withValueAt } from '../json'
import { toJson } from '../json-text'
import { nameClaimer } from '../names'
import { detectChanges, detectMoves } from '../refactor/detect'
import { changesOf } from '../variants/changes'
import { reword } from '../variants/overlay'
import { sourceChangesOf } from './fields'
import { spelledOut } from './merge'
import { pairTools } from './pairing'

/** From each tool's ID at the ref to its ID now. A tool that is gone has none. */
function successors(then: Project, now: Project): Map<string, string> {
  const ids = new Map(Object.keys(then.tools).flatMap((id) => (own(now.tools, id) ? [[id, id] as const] : [])))
  for (const { id, newId } of detectChanges(then, now)) if (newId !== null) ids.set(id, newId)
  const taken = new Set(ids.values())
  const unpaired = (project: Project, isPaired: (id: string) => boolean): (SourceTool & { id: string })[] =>
    [...linkedTools(project)].flatMap(([id, tool]) => (isPaired(id) || !own(project.tools, id) ? [] : { ...tool, id }))
  const pairs = pairTools(
    unpaired(then, (id) => ids.has(id)),
    unpaired(now, (id) => taken.has(id)),
  )
  for (const [old, current] of pairs) ids.set(old.id, current.id)
  return ids
}

/**
 * The project at a ref, under today's IDs, ready to be merged with what its sources said there. `then` is missing where
 * the ref has no project. A tool that was linked since stands there as its source gave it, with no edit.
 */
export function projectToMerge(then: Project | undefined, now: Project): Project {
  const past = then ?? { ...now, links: {} }
  const ids = successors(past, now)
  const claimId = nameClaimer(Object.keys(now.tools))
  const tools = new Map<string, Tool>()
  const links = new Map<string, Link>()
  const record = (id: string, { link, file, shipped }: SourceTool & { link: Link }): void => {
    const known = links.get(link.from) ?? { from: link.from, baseUrl: link.baseUrl }
    links.set(link.from, withValueAt(known, ['tools', id], { file, shipped }))
  }
  const wasLinked = new Set<string>()
  for (const [oldId, tool] of Object.entries(past.tools)) {
    const [id, linked] = [ids.get(oldId) ?? claimId(oldId), linkedTools(past).get(oldId)]
    tools.set(id, spelledOut(oldId, tool))
    if (linked) record(id, linked)
    if (linked) wasLinked.add(id)
  }
  for (const [id, linked] of linkedTools(now)) {
    const isServers = serverOf(linked.file) !== undefined
    if (wasLinked.has(id) || isServers || !own(now.tools, id)) continue
    tools.set(id, linked.shipped)
    record(id, linked)
  }
  return { ...past, tools: Object.fromEntries(tools), links: Object.fromEntries(links), suites: {}, variants: {} }
}

/**
 * Today's project with two more variants: the definitions of `then`, and today's. The cases and the bodies are today's
 * in both, so that only what the model is told differs.
 */
export function withRefVariants(now: Project, then: Project, ref: string): Project {
  const { removed, conflicts } = sourceChangesOf(then)
  // What was in dispute there is taken as it shipped.
  const settled = conflicts.reduce(
    (tools, { tool, path, source }) => withValueAt(tools, [tool, ...path], source),
    then.tools,
  )
  const past = Object.entries(settled).filter(([id]) => !removed.includes(id))
  const gone = past.filter(([id]) => !own(now.tools, id)).map(([id, tool]) => [id, definitionOf(id, tool)] as const)
  const overlays = past.flatMap(([id, tool]) => {
    const overlay = own(now.tools, id) && unlessEmpty(overlayFor(id, now.tools[id]!, tool))
    return overlay ? [[id, overlay] as const] : []
  })
  const existed = new Set(past.map(([id]) => id))
  const atRef: Variant = {
    system: then.settings.system ?? (now.settings.system && ''),
    instructions: mapValues({ ...then.links, ...then.settings.mcpServers }, ({ instructions = '' }) => instructions),
    tools: Object.fromEntries(overlays),
    absentTools: Object.keys(now.tools).filter((id) => !existed.has(id)),
  }
  const absentTools = gone.map(([id]) => id)
  const variants = mapValues({ ...now.variants, [WORKING_TREE]: {} }, (variant) => ({ ...variant, absentTools }))
  return {
    ...cutToFirstTurn(now, true),
    tools: { ...now.tools, ...Object.fromEntries(gone) },
    variants: { ...variants, [variantOfRef(ref)]: atRef },
  }
}

function overlayFor(id: string, now: Tool, then: Tool): Overlay {
  const { parameters, ...wording } = definitionOf(id, then)
  const renames = detectMoves(parameters, now.parameters).flatMap(({ from, to }) =>
    from.length === 1 && to !== null ? [[to, from[0]!] as const] : [],
  )
  const isSame = toJson(parameters) === toJson(definitionOf(id, now).parameters)
  return {
    ...reword(id, now, {}, wording),
    ...(!isSame && { replaceParameters: parameters }),
    ...(renames.length > 0 && { renameArgs: Object.fromEntries(renames) }),
  }
}

/** What the working tree changes, in a project that `withRefVariants` made. */
export function changesSince(project: Project, ref: string): ReturnType<typeof changesOf> {
  const [atRef, today] = [variantOfRef(ref), WORKING_TREE].map((name) => own(project.variants, name) ?? {})
  const descriptionOf = (id: string): string => definitionOf(id, project.tools[id]!).description
  return [
    ...changesOf(project, atRef!).map(({ part, before, after }) => ({ part, before: after, after: before })),
    ...(atRef!.absentTools ?? []).map((id) => ({ part: `\`${id}\` is new`, before: '', after: descriptionOf(id) })),
    ...(today!.absentTools ?? []).map((id) => ({ part: `\`${id}\` is gone`, before: descriptionOf(id), after: '' })),
  ]
}
