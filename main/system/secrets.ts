import { parse as parseEnv } from 'dotenv'
import { join } from 'node:path'
import type { SecretSource } from '#shared/api/models'
import { UserError } from '#shared/errors'
import { ENV_PLACEHOLDER } from '#shared/format/secret-names'
import { own } from '#shared/json'
import { toJson } from '#shared/json-text'
import { readText } from './files'

/** Shorter values, such as `1` or `none`, are not secrets, and masking them would garble ordinary text. */
const SHORTEST_SECRET = 8
/** Nor is a variable that only says where a service lives. */
const BARE_ORIGIN = /^https?:\/\/[^/?@]+\/?$/
const SECRET_NAME = /(KEY|TOKEN|SECRET|PASSWORD)$/i

/** Looks up a project's named secrets, and masks every one that it has handed out. */
export class Secrets {
  #dir: string
  #typed: (name: string) => string | undefined
  /** From each spelling of a value to its variable's name. The longest come first, since one may hold another. */
  #masks = new Map<string, string>()

  constructor(dir: string, typed: (name: string) => string | undefined = () => undefined) {
    this.#dir = dir
    this.#typed = typed
  }

  /** The environment, over the project's `.env`, over the keys typed into the app. Nothing is masked for this. */
  find(name: string): { value: string; source: SecretSource } | undefined {
    const found = (source: SecretSource, text: string | undefined): ReturnType<Secrets['find']> =>
      text?.trim() ? { value: text.trim(), source } : undefined
    return (
      found('environment', own(process.env, name)) ??
      found('.env', own(this.#dotEnv(), name)) ??
      found('typed', this.#typed(name))
    )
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
    const variables = { ...this.#dotEnv(), ...process.env }
    for (const name of wanted) if (!variables[name]) variables[name] = this.get(name)
    for (const [name, value] of Object.entries(variables))
      if (value && SECRET_NAME.test(name)) this.#remember(name, value)
    return variables
  }

  /** Servers echo keys in their errors, so all text from outside passes through here before it is kept or shown. */
  mask(text: string): string {
    let masked = text
    for (const [spelling, name] of this.#masks) masked = masked.replaceAll(spelling, `[${name}]`)
    return masked
  }

  /** Not by Node's own parser, which loses the variable after a line of spaces. */
  #dotEnv(): Record<string, string | undefined> {
    return parseEnv(readText(join(this.#dir, '.env'), '.env') ?? '')
  }

  #remember(name: string, value: string): void {
    if (value.length < SHORTEST_SECRET || BARE_ORIGIN.test(value) || this.#masks.has(value)) return
    const inJson = toJson(value).slice(1, -1)
    const spellings = [value, encodeURIComponent(value), inJson, inJson.replaceAll('/', '\\/')]
    const masks = [...this.#masks, ...spellings.map((spelling): [string, string] => [spelling, name])]
    this.#masks = new Map(masks.sort(([left], [right]) => right.length - left.length))
  }
}
