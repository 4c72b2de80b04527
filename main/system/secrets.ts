import { parse as parseEnv } from 'dotenv'
import { join } from 'node:path'
import type { SecretSource } from '#shared/api/models'
import { UserError } from '#shared/errors'
import { ENV_PLACEHOLDER } from '#shared/format/secret-names'
import { own } from '#shared/json'
import { masker, secretsIn, type Secret } from '#shared/masking'
import { readText } from './files'

/** The variables of a `.env` file. Not by Node's own parser, which loses the variable after a line of spaces. */
export function readDotEnv(dir: string): Record<string, string> {
  return parseEnv(readText(join(dir, '.env'), '.env') ?? '')
}

/** Looks up a project's named secrets, and masks every one that it has handed out. */
export class Secrets {
  #dir: string
  #typed: (name: string) => string | undefined
  #written: () => string[]
  #lent = new Map<string, string>()
  #handedOut = new Map<string, Secret[]>()
  #mask = masker([])

  /** `written` gives the keys that stand in the project's own files. */
  constructor(
    dir: string,
    typed: (name: string) => string | undefined = () => undefined,
    written = (): string[] => [],
  ) {
    this.#written = written
    this.#dir = dir
    this.#typed = typed
  }

  /** The environment, over the project's `.env`, over the keys typed into the app. Nothing is masked for this. */
  find(name: string): { value: string; source: SecretSource } | undefined {
    const found = (source: SecretSource, text: string | undefined): ReturnType<Secrets['find']> =>
      text?.trim() ? { value: text.trim(), source } : undefined
    return (
      found('environment', own(process.env, name)) ??
      found('.env', own(readDotEnv(this.#dir), name)) ??
      found('typed', this.#typed(name)) ??
      found('lent', this.#lent.get(name))
    )
  }

  /** Gives a variable that is not set a value, which is kept only in memory. */
  lend(name: string, value: string): void {
    this.#lent.set(name, value)
  }

  get(name: string): string | undefined {
    const value = this.find(name)?.value
    if (value) this.#remember(name, value)
    return value
  }

  require(name: string): string {
    const value = this.get(name)
    if (!value)
      throw new UserError(`The variable ${name} is not set. Set it in the environment or in the project's .env.`)
    return value
  }

  /** Fills each `{{env.NAME}}`. */
  fill(text: string): string {
    return text.replace(ENV_PLACEHOLDER, (_, name: string) => this.require(name))
  }

  /** The environment for the user's own code. Of the typed keys it holds only those in `wanted`. */
  variables(wanted: string[] = []): Record<string, string | undefined> {
    const variables = { ...readDotEnv(this.#dir), ...process.env }
    for (const name of wanted) variables[name] ||= this.#typed(name)?.trim()
    return variables
  }

  /** Servers echo keys in their errors, so all text from outside passes through here before it is kept or shown. */
  mask(text: string): string {
    for (const key of this.#written()) this.#remember('TYPED_KEY', key)
    return this.#mask(text)
  }

  #remember(name: string, value: string): void {
    if (this.#handedOut.has(`${name}=${value}`)) return
    // These apply to every reply of every model and tool, where a short word is most likely a coincidence.
    const secrets = secretsIn(name, value).filter(({ text, look }) => look !== 'words' || text.length >= 8)
    this.#handedOut.set(`${name}=${value}`, secrets)
    this.#mask = masker([...this.#handedOut.values()].flat())
  }
}
