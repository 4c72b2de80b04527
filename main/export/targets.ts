import { EXPORT_FORMATS, type ExportFormat } from '#shared/api/export-formats'
import { UserError } from '#shared/errors'
import { own } from '#shared/json'
import { suggest } from '#shared/text'
import { anthropicJson, mcpJson, openAiJson } from './definitions'
import { python } from './python/bundle'
import type { Target } from './types'
import { aiSdk } from './typescript/ai-sdk'
import { langChainClasses, langChainFunctions } from './typescript/langchain'

const TARGETS: Record<ExportFormat, Target> = {
  ts: langChainFunctions,
  'ts-class': langChainClasses,
  'ai-sdk': aiSdk,
  python,
  openai: openAiJson,
  anthropic: anthropicJson,
  mcp: mcpJson,
}

export function targetOf(format: string): Target {
  const target = own<Target>(TARGETS, format)
  if (!target) throw new UserError(`There is no export format \`${format}\`.${suggest(format, EXPORT_FORMATS)}`)
  return target
}
