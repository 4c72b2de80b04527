import { carried } from '../carry/carry'
import type { Imports } from '../imports'
import { typescriptTarget } from './bundle'
import { objectOf, prose, quoted } from './syntax'
import type { NamedTool, ToolParts } from './tool-module'

export const langChainFunctions = typescriptTarget({
  declare(named, parts, imports) {
    const { fields, overrides, signature } = piecesOf(named, parts, imports, 'config')
    const tool = imports.add('@langchain/core/tools', 'tool')
    return [
      `export const ${named.variable} = ${tool}(async (${signature}) => ${parts.block}, ${objectOf({ ...fields, ...overrides }, true)})`,
      checking(named.variable, parts, imports),
    ]
  },
  index: (tools, imports) => [
    `export { ${tools.map(({ file, variable }) => imports.add(`./${file}.js`, variable)).join(', ')} }`,
    listOf(tools, imports),
  ],
})

export const langChainClasses = typescriptTarget({
  declare(named, parts, imports) {
    const { fields, overrides, signature } = piecesOf(named, parts, imports, '_runManager?: unknown, config?: object')
    const members = [
      ...Object.entries(fields).map(([key, value]) => `${key} = ${value}`),
      ...Object.entries(overrides).flatMap(([key, value]) => (value ? `override ${key} = ${value}` : [])),
    ]
    return [
      `export class ${named.className} extends ${imports.add('@langchain/core/tools', 'StructuredTool')} {
        ${members.join('\n')}

        protected async _call(${signature}): Promise<${parts.takesConfig ? 'unknown' : 'string'}> ${parts.block}
      }`,
      checking(`${named.className}.prototype`, parts, imports),
    ]
  },
  index: (tools, imports) => [
    `export { ${tools.map(({ file, className }) => imports.add(`./${file}.js`, className)).join(', ')} }`,
    tools.map(({ variable, className }) => `export const ${variable} = new ${className}()`).join('\n'),
    listOf(tools, imports),
  ],
})

interface Pieces {
  fields: Record<string, string>
  overrides: Record<string, string | undefined>
  signature: string
}

function piecesOf(
  { definition, tool }: NamedTool,
  { isPlain, takesConfig }: ToolParts,
  imports: Imports,
  config: string,
): Pieces {
  const schema = isPlain ? 'schema' : `${imports.add(carried('arguments'), 'forFramework')}(parameters)`
  return {
    fields: { name: quoted(definition.name), description: prose(definition.description), schema },
    overrides: {
      returnDirect: tool.returnDirect ? 'true' : undefined,
      verboseParsingErrors: isPlain ? 'true' : undefined,
    },
    signature: `${isPlain ? 'args: Args' : 'input: unknown'}${takesConfig ? `, ${config}` : ''}`,
  }
}

function checking(subject: string, { isPlain, rules }: ToolParts, imports: Imports): string | undefined {
  return isPlain ? undefined : `${imports.add(carried('langchain'), 'checkCalls')}(${subject}, ${rules})`
}

function listOf(tools: NamedTool[], imports: Imports): string {
  const type = imports.add('@langchain/core/tools', 'type StructuredToolInterface')
  return `export const tools: ${type}[] = [${tools.map(({ variable }) => variable).join(', ')}]`
}
