// Apart from the schemas, so that `--help` can name these without loading zod.

/** The options that are either on or off. */
export const EXPORT_SWITCHES = ['plainZod', 'agent', 'tests', 'strict'] as const
export type ExportSwitch = (typeof EXPORT_SWITCHES)[number]

const FORMATS = {
  ts: { label: 'TypeScript, tool()', switches: ['plainZod', 'agent', 'tests'] },
  'ts-class': { label: 'TypeScript, classes', switches: ['plainZod', 'agent', 'tests'] },
  'ai-sdk': { label: 'TypeScript, AI SDK', switches: [] },
  python: { label: 'Python, @tool', switches: ['agent'] },
  openai: { label: 'OpenAI JSON', switches: ['strict'] },
  anthropic: { label: 'Anthropic JSON', switches: [] },
  mcp: { label: 'MCP JSON', switches: [] },
} satisfies Record<string, { label: string; switches: ExportSwitch[] }>

export type ExportFormat = keyof typeof FORMATS
export const EXPORT_FORMATS = Object.keys(FORMATS) as ExportFormat[]

export function labelOf(format: ExportFormat): string {
  return FORMATS[format].label
}

export function switchesOf(format: ExportFormat): ExportSwitch[] {
  return FORMATS[format].switches
}
