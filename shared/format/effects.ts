import { bodyKindOf, parseCodeReference, type BodyKind, type Tool } from './tool'

/** For each kind of body, why it may write. False where it only reads. */
const WHY_IT_WRITES: Record<BodyKind, (tool: Tool) => string | false> = {
  fixtures: () => false,
  code: ({ code }) => !isInToolsFolder(parseCodeReference(code!).file) && 'its code is outside tools/',
  http: ({ http }) => !/^(GET|HEAD|OPTIONS)$/i.test(http!.method ?? 'GET') && `it sends ${http!.method!.toUpperCase()}`,
  mcp: ({ annotations }) => annotations?.readOnlyHint !== true && 'it is an MCP tool without readOnlyHint',
}

/** `file` is a path from the project's folder. */
export function isInToolsFolder(file: string): boolean {
  return file.startsWith('tools/') && !file.split(/[/\\]/).includes('..')
}

/** What the tool's file alone says, `effects` aside. */
export function whyBodyWrites(tool: Tool): string | false {
  const kind = bodyKindOf(tool)
  return kind !== undefined && WHY_IT_WRITES[kind](tool)
}

/** By the tool's file alone. A run also looks at what code imports, and at what an MCP server says. */
export function mayWrite(tool: Tool): boolean {
  return tool.effects ? tool.effects === 'write' : whyBodyWrites(tool) !== false
}
