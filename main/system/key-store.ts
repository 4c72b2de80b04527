import { join } from 'node:path'
import { isObject, parseJson, valueAt, withValueAt, type Json, type JsonObject } from '#shared/json'
import { toJson } from '#shared/json-text'
import { readText, writeText } from './files'
import { profileDir } from './paths'

export interface Cipher {
  encrypt(text: string): Buffer
  decrypt(data: Buffer): string
}

/**
 * Keys typed into the app, by project and variable: two projects may use one name for different services. Without a
 * cipher from the system they last only until the app closes.
 */
export class KeyStore {
  #cipher: () => Cipher | undefined
  #inMemory = new Map<string, string | undefined>()

  constructor(cipher: () => Cipher | undefined) {
    this.#cipher = cipher
  }

  get isPersistent(): boolean {
    return this.#cipher() !== undefined
  }

  get(dir: string, name: string): string | undefined {
    return this.#inMemory.get(join(dir, name)) ?? this.#unseal(valueAt(this.#read(), [dir, name]))
  }

  /** Undefined forgets the key. */
  set(dir: string, name: string, key: string | undefined): void {
    const stored = this.#read()
    const sealed = key && this.#cipher()?.encrypt(key).toString('base64')
    if (sealed !== valueAt(stored, [dir, name])) writeText(this.#path, toJson(withValueAt(stored, [dir, name], sealed)))
    this.#inMemory.set(join(dir, name), key)
  }

  #unseal(sealed: Json | undefined): string | undefined {
    try {
      return typeof sealed === 'string' ? this.#cipher()?.decrypt(Buffer.from(sealed, 'base64')) : undefined
    } catch {
      // It was sealed on another machine or by another user, and has to be typed again.
      return undefined
    }
  }

  get #path(): string {
    return join(profileDir(), 'keys.json')
  }

  #read(): JsonObject {
    const stored = parseJson(readText(this.#path) ?? '')
    return isObject(stored) ? stored : {}
  }
}
