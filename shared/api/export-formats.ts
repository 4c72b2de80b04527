// Apart from the schemas, so that `--help` can name these without loading zod.
export const EXPORT_FORMATS = ['ts', 'ts-class', 'python', 'openai', 'anthropic', 'mcp'] as const
export type ExportFormat = (typeof EXPORT_FORMATS)[number]
