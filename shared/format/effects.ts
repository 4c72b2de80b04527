import { own } from '../json'
import type { Project } from './project'
import { bodyKindOf, parseCodeReference, type BodyKind, type Tool } from './tool'

export const DEFAULT_RESET_TIMEOUT_MS = 60_000

/** For each kind of body, why it may write. False where it only reads. */
const WHY_IT_WRITES: Record<BodyKind, (tool: Tool, project: Project) => string | false> = {
  fixtures: () => false,
  code({ code }, { imports }) {
    const { file } = parseCodeReference(code!)
    const outside = [file, ...Object.keys(own(imports, file) ?? {})].find(isOutsideCode)
    return outside !== undefined && `it runs \`${outside}\`, which is outside tools/`
  },
  http: ({ http }) => !/^(GET|HEAD|OPTIONS)$/i.test(http!.method ?? 'GET') && `it sends ${http!.method!.toUpperCase()}`,
  mcp: ({ annotations }) => annotations?.readOnlyHint !== true && 'it is an MCP tool without readOnlyHint',
}

/** `file` is a path from the project's folder. */
function isOutsideCode(file: string): boolean {
  return !file.endsWith('.json') && (!file.startsWith('tools/') || file.split(/[/\\]/).includes('..'))
}

/** What the body suggests, `effects` aside. */
export function whyBodyWrites(tool: Tool, project: Project): string | false {
  const kind = bodyKindOf(tool)
  return kind !== undefined && WHY_IT_WRITES[kind](tool, project)
}

export function mayWrite(tool: Tool, project: Project): boolean {
  return tool.effects ? tool.effects === 'write' : whyBodyWrites(tool, project) !== false
}

/** What an MCP client learns of a tool besides its definition. `effects` overrules the server's own hint. */
export function mcpFieldsOf({ title, annotations, outputSchema, effects }: Tool): object {
  return {
    title,
    outputSchema,
    annotations: effects ? { ...annotations, readOnlyHint: effects === 'read' } : annotations,
  }
}
