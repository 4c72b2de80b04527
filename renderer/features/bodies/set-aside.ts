import { UserError } from '#shared/errors'
import { bodyKindOf, type Tool } from '#shared/format/tool'
import type { JsonObject } from '#shared/json'
import { detectMoves } from '#shared/refactor/detect'
import type { ParameterMove } from '#shared/refactor/parameters'
import { followInBody } from '#shared/refactor/references'
import { writeKeptWork } from '../../state/kept-work'
import { recall, recallBase, remember } from '../../state/project'

/** Puts a tool's body on disk before another takes its place. */
export async function setBodyAside(id: string, tool: Tool): Promise<void> {
  const kind = bodyKindOf(tool)
  if (!kind) return
  remember(`body:${id}:${kind}`, tool[kind], tool.parameters)
  if (!(await writeKeptWork())) throw new UserError('The present body could not be set aside, so it stays.')
}

/** The parameters that were renamed or removed since something was remembered for this tool. */
export function movesSince(name: string, { parameters }: Tool): ParameterMove[] {
  return detectMoves(recallBase<JsonObject>(name) ?? parameters, parameters)
}

/** The body of this kind that was set aside, as a part of a tool, with its arguments named as they are now. */
export function bodySetAside(id: string, tool: Tool, kind: string): Tool | undefined {
  const name = `body:${id}:${kind}`
  const body = recall<unknown>(name)
  return body === undefined ? undefined : followInBody<Tool>({ [kind]: body }, movesSince(name, tool))
}
