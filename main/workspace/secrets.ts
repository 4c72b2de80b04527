import { join } from 'node:path'
import { parseEnv } from 'node:util'
import { UserError } from '#shared/errors'
import { own } from '#shared/json'
import { readText } from '../project/files'

/** Shorter values, such as `1` or `none`, are not secrets, and masking them would garble ordinary text. */
const SHORTEST_SECRET = 8
const ENV_PLACEHOLDER = /\{\{\s*env\.(\w+)\s*\}\}/g

/** Looks up a project's named secrets, and masks every one that it has handed out. */
export class Secrets {
  #dir: string
  #stored: (name: string) => string | undefined
  #handedOut = new Map<string, string>()

  constructor(dir: string, stored: (name: string) => string | undefined = () => undefined) {
    this.#dir = dir
    this.#stored = stored
  }

  /** The environment, over the project's `.env`. */
  variables(): Record<string, string | undefined> {
    return { ...parseEnv(readText(join(this.#dir, '.env'), '.env') ?? ''), ...process.env }
  }

  get(name: string): string | undefined {
    const value = own(this.variables(), name) || this.#stored(name)
    if (value && value.length >= SHORTEST_SECRET) this.#handedOut.set(value, name)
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

  /** Servers echo keys in their errors, so all text from outside passes through here before it is kept or shown. */
  mask(text: string): string {
    let masked = text
    for (const [value, name] of this.#handedOut) {
      for (const form of [value, encodeURIComponent(value)]) masked = masked.replaceAll(form, `[${name}]`)
    }
    return masked
  }
}
