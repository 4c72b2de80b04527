import type { ModelSettings } from '#shared/format/settings'

/** The two names that Chat Completions has for `maxTokens`. */
export const TOKEN_LIMIT_FIELDS = ['max_tokens', 'max_completion_tokens'] as const
export type TokenLimitField = (typeof TOKEN_LIMIT_FIELDS)[number]

const REASONING_MODEL = /^(o\d|gpt-5(?!-chat))/
const AZURE_URL = /\.(openai|cognitiveservices)\.azure\.|\/openai\/deployments\/|\.azure\.[^/]+\/openai\//

/** Reasoning models refuse the older name, and on Azure a deployment's name does not say what the model is. */
export function tokenLimitFieldOf({ model, baseUrl = '' }: ModelSettings): TokenLimitField {
  return REASONING_MODEL.test(model) || AZURE_URL.test(baseUrl) ? 'max_completion_tokens' : 'max_tokens'
}

/** The name to try next, where the server's refusal is about the one that was sent. */
export function tokenLimitFieldAfter(sent: TokenLimitField, refusal: string): TokenLimitField | undefined {
  if (!refusal.includes('max_completion_tokens')) return undefined
  if (sent === 'max_tokens') return refusal.includes('max_tokens') ? 'max_completion_tokens' : undefined
  return /unrecognized|unknown|extra.(inputs|forbidden)|unsupported parameter/i.test(refusal) ? 'max_tokens' : undefined
}

export function withTokenLimitAs<Value>(field: TokenLimitField, request: Record<string, Value>): Record<string, Value> {
  const isLimit = (key: string): boolean => TOKEN_LIMIT_FIELDS.some((name) => name === key)
  return Object.fromEntries(Object.entries(request).map(([key, value]) => [isLimit(key) ? field : key, value]))
}
