import { own } from '../json'
import { toJson } from '../json-text'
import type { Project } from './project'
import { variableName } from './settings'
import { parseCodeReference } from './tool'

export const ENV_PLACEHOLDER = /\{\{\s*env\.(\w+)\s*\}\}/g
const ENV_IN_CODE = /\b(?:process\.env(?:\.|\[["'])|(?:environ(?:\[|\.get\()|getenv\()\s*["'])(\w+)/g

function namesIn(text: string, pattern: RegExp): string[] {
  return [...new Set(Array.from(text.matchAll(pattern), (match) => match[1]!))]
}

/** The names in each `{{env.NAME}}`, at any depth. */
export function secretsNamedIn(value: unknown): string[] {
  return namesIn(toJson(value ?? null), ENV_PLACEHOLDER)
}

export function variablesReadBy(code: string): string[] {
  return namesIn(code, ENV_IN_CODE)
}

/** Each variable that the project names, with what uses it. */
export function secretUsers({ settings, tools, sources }: Project): Map<string, string[]> {
  const users = new Map<string, string[]>()
  const add = (user: string, names: string[]): void => {
    for (const name of new Set(names)) users.set(name, [...(users.get(name) ?? []), user])
  }
  for (const [id, { apiKeyEnv, headers }] of Object.entries(settings.models ?? {}))
    add(`model ${id}`, [...(apiKeyEnv ? [apiKeyEnv] : []), ...secretsNamedIn(headers)])
  for (const [id, server] of Object.entries(settings.mcpServers ?? {})) add(`MCP server ${id}`, secretsNamedIn(server))
  for (const [id, { http, code }] of Object.entries(tools))
    add(`tool ${id}`, code ? variablesReadBy(own(sources, parseCodeReference(code).file) ?? '') : secretsNamedIn(http))
  return users
}

/** The key in a header's or a variable's value, where it is written out in place of a name. */
export function bareSecretIn(name: string, value: string): string | undefined {
  const isForKeys = /authorization|key|token|secret|password/i.test(name)
  return isForKeys ? /^(?:\w+ )?([^\s{}]{12,})$/.exec(value.trim())?.[1] : undefined
}

/** Some keys would pass for names, and would then be saved in the project. */
export function variableNameMistake(text: string): string | undefined {
  const looksLikeKey = text.length >= 24 && /[a-z]/.test(text) && /\d/.test(text)
  return looksLikeKey || !variableName.safeParse(text).success
    ? 'Give the name of a variable, such as MY_API_KEY, and not the key itself.'
    : undefined
}

export function toVariableName(owner: string): string {
  const stem = owner.toUpperCase().match(/[A-Z][A-Z0-9]*/g) ?? []
  return [...stem, 'API_KEY'].join('_')
}
