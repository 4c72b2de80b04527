import { own } from '../json'
import type { Project } from './project'
import { parseCodeReference } from './tool'

export const ENV_PLACEHOLDER = /\{\{\s*env\.(\w+)\s*\}\}/g
const ENV_IN_CODE = /\bprocess\.env(?:\.|\[["'])(\w+)/g

function namesIn(text: string, pattern: RegExp): string[] {
  return [...new Set(Array.from(text.matchAll(pattern), (match) => match[1]!))]
}

/** The names in each `{{env.NAME}}`, at any depth. */
export function secretsNamedIn(value: unknown): string[] {
  return namesIn(JSON.stringify(value ?? null), ENV_PLACEHOLDER)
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
