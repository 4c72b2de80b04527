import { UserError } from '#shared/errors'
import { carried } from '../carry/carry'
import { typescriptTarget } from './bundle'
import { objectOf, propertyKey, prose } from './syntax'

/** Tools for Vercel's AI SDK, which takes their names from the keys of `tools`. */
export const aiSdk = typescriptTarget({
  declare({ variable, definition }, { block, rules, takesConfig }, imports) {
    const fields = {
      description: prose(definition.description),
      inputSchema: `${imports.add(carried('ai-sdk'), 'inputSchema')}<Args>(${rules})`,
      execute: `async (input${takesConfig ? ', config' : ''}) => ${block}`,
    }
    return [`export const ${variable} = ${imports.add('ai', 'tool')}(${objectOf(fields, true)})`]
  },
  index(tools, imports) {
    const names = tools.map(({ definition }) => definition.name)
    const twice = names.find((name, index) => names.indexOf(name) < index)
    if (twice)
      throw new UserError(
        `The AI SDK takes only one tool named \`${twice}\`. Choose among them with --tool, or with “This tool” in the window.`,
      )
    return [
      `export { ${tools.map(({ file, variable }) => imports.add(`./${file}.js`, variable)).join(', ')} }`,
      `export const tools = {\n${tools.map(({ definition, variable }) => `${propertyKey(definition.name)}: ${variable}`).join(', ')} }`,
    ]
  },
  noteOn: ({ tool, definition }) =>
    tool.returnDirect &&
    `The AI SDK has no \`returnDirect\`. To stop at this tool, pass \`stopWhen: hasToolCall("${definition.name}")\`.`,
})
