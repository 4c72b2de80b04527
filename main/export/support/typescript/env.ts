declare const process: { env: Record<string, string | undefined> }

/** Shorter values are no secrets, and masking them would garble ordinary text. */
const SHORTEST_SECRET = 8
const secrets = new Map<string, string>()

export function requireEnv(name: string): string {
  const value = process.env[name]
  if (!value) throw new Error(`The variable ${name} is not set.`)
  if (value.length >= SHORTEST_SECRET) secrets.set(value, name).set(encodeURIComponent(value), name)
  return value
}

/** Fills each `{{env.NAME}}`. */
export function fillEnv(text: string): string {
  return text.replace(/\{\{\s*env\.(\w+)\s*\}\}/g, (_, name: string) => requireEnv(name))
}

export function fillEnvIn(values: Record<string, string> = {}): Record<string, string> {
  return Object.fromEntries(Object.entries(values).map(([key, value]) => [key, fillEnv(value)]))
}

/** Services echo keys in their replies, and the model must not get them. */
export function maskSecrets(text: string): string {
  return [...secrets].reduce((masked, [value, name]) => masked.replaceAll(value, `[${name}]`), text)
}
