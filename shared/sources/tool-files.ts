// Tells from a file's text alone whether it defines tools. Nothing is run, so this is a good guess and no more.

export interface ToolFile {
  /** From the folder that was searched, with forward slashes. */
  path: string
  framework: string
  /** Of the tools, as far as the text shows them. */
  names: string[]
}

interface Sign {
  framework: string
  imports?: RegExp
  defines: RegExp
}

const CALLS_TOOL = /(?<![\w.])(?:tool|dynamicTool)\s*(?:<[^()]*>)?\(|\btool as \w/

const SCRIPT_SIGNS: Sign[] = [
  {
    framework: 'MCP server',
    imports: /['"]@modelcontextprotocol\//,
    defines: /\.(?:tool|registerTool)\s*\(|new (?:Mcp)?Server\s*\(|ListToolsRequestSchema/,
  },
  { framework: 'OpenAI Agents', imports: /['"]@openai\/agents/, defines: CALLS_TOOL },
  { framework: 'AI SDK', imports: /['"](?:ai|@ai-sdk\/provider-utils)['"]/, defines: CALLS_TOOL },
  { framework: 'AI SDK', imports: /\b(?:Tool|ToolSet)\b[^'"]*['"]ai['"]/, defines: /\binputSchema\s*:/ },
  { framework: 'LangChain', imports: /['"](?:@langchain\/|langchain['"/])/, defines: CALLS_TOOL },
  {
    framework: 'LangChain',
    imports: /['"](?:@langchain\/|langchain['"/])/,
    defines:
      /new Dynamic(?:Structured)?Tool\b|extends (?:Structured)?Tool\b|export const (?:TOOLS|tools)\b[^=\n]*=\s*\[/,
  },
]

const PYTHON_SIGNS: Sign[] = [
  {
    framework: 'Pydantic AI',
    imports: /^\s*(?:from|import) pydantic_ai/m,
    defines: /^\s*@\w+\.tool(?:_plain)?\b|\btools\s*=\s*\[|\b(?:Tool|FunctionToolset)\(/m,
  },
  { framework: 'FastMCP', defines: /^\s*@[\w.]+\.tool\b|=\s*(?:FastMCP|MCPServer)\(|\.add_tool\(/m },
  {
    framework: 'MCP server',
    imports: /^\s*(?:from|import) mcp\b/m,
    defines: /^\s*@[\w.]+\.list_tools\(|\bon_list_tools\s*=/m,
  },
  {
    framework: 'LangChain',
    imports: /^\s*(?:from|import) lang(?:chain|graph)/m,
    defines: /^\s*@tool\b|^class \w+\(.*Tool\)|\bTool\(|Tool\.from_function\(/m,
  },
  { framework: 'LangChain', imports: /^(?:async )?def /m, defines: /^(?:\w+_)?(?:TOOLS|tools)\b[^=\n]*=\s*\[\s*\w/m },
]

const SCRIPT_NAMES =
  /\b(\w+)\s*[=:]\s*(?:tool|dynamicTool|new Dynamic(?:Structured)?Tool)\s*[(<]|\.(?:tool|registerTool)\s*\(\s*['"`]([^'"`]+)|class (\w+) extends (?:Structured)?Tool\b/g
const PYTHON_NAMES = /^[ \t]*@(?:[\w.]+\.)?tool(?:_plain)?\b[^]*?\bdef ([^\s(]+)|^class (\w+)\(.*Tool\)/gm

/** What a module seems to define, or undefined. */
export function signsOfTools(path: string, text: string): Omit<ToolFile, 'path'> | undefined {
  const isPython = /\.py$/i.test(path)
  const signs = isPython ? PYTHON_SIGNS : SCRIPT_SIGNS
  const sign = signs.find(({ imports, defines }) => (imports?.test(text) ?? true) && defines.test(text))
  if (!sign) return undefined
  const names = Array.from(text.matchAll(isPython ? PYTHON_NAMES : SCRIPT_NAMES), (match) => match.slice(1).join(''))
  return { framework: sign.framework, names: [...new Set(names)] }
}

const STATEMENT_START = /^(?=[A-Za-z_@])/m
const FUNCTION_NAME = /^(?:export )?(?:(?:async )?(?:function|def) |const (?=\w+(?::.*?)?\s*=\s*(?:async\s*)?\())(\w+)/
/** Any other function may do real work when it is called, as a route's handler does. */
const FACTORY_NAME = /^(?:make|create|build|get|setup)\w*(?:tools?|toolkit|toolset|server|agent|mcp)$/i
const GIVES_ONE_TOOL = /^export const (?:(?!=>)[^])*=>\s*(?:tool|dynamicTool)\s*[(<]/

/** As `signsOfTools`, with `FILE#factory` for each function that makes tools and that the module itself never calls. */
export function toolSourcesIn(path: string, text: string): ToolFile[] {
  const statements = text.split(STATEMENT_START)
  const imports = statements.filter((each) => /^(?:import|from)\b/.test(each)).join('')
  const factories = statements.flatMap((statement) => {
    const [, name = ''] = FUNCTION_NAME.exec(statement) ?? []
    if (!name || !(FACTORY_NAME.test(name) || GIVES_ONE_TOOL.test(statement))) return []
    const isExported =
      /^(?:export|(?:async )?def) /.test(statement) || new RegExp(`export \\{[^}]*\\b${name}\\b`).test(text)
    const isCalled = new RegExp(`\\b${name}\\(`).test(text.replace(statement, ''))
    const signs = isExported && !isCalled && signsOfTools(path, imports + statement)
    return signs ? [{ statement, source: { path: `${path}#${name}`, ...signs } }] : []
  })
  const rest = statements.filter((each) => !factories.some(({ statement }) => statement === each))
  const own = signsOfTools(path, rest.join(''))
  return [...(own ? [{ path, ...own }] : []), ...factories.map(({ source }) => source)]
}
