import { join } from 'node:path'
import { isObject, own, parseJson, withValueAt, type JsonObject } from '#shared/json'
import { readText, writeText } from '../project/files'
import { profileDir } from './paths'

export interface Cipher {
  encrypt(text: string): Buffer
  decrypt(data: Buffer): string
}

/** Keys typed into the app, by variable name. Without a cipher from the system they last only until the app closes. */
export class KeyStore {
  #cipher: () => Cipher | undefined
  #inMemory = new Map<string, string>()

  constructor(cipher: () => Cipher | undefined) {
    this.#cipher = cipher
  }

  get isPersistent(): boolean {
    return this.#cipher() !== undefined
  }

  get(name: string): string | undefined {
    const sealed = own(this.#read(), name)
    return (
      this.#inMemory.get(name) ??
      (typeof sealed === 'string' ? this.#cipher()?.decrypt(Buffer.from(sealed, 'base64')) : undefined)
    )
  }

  /** Undefined forgets the key. */
  set(name: string, key: string | undefined): void {
    if (key === undefined) this.#inMemory.delete(name)
    else this.#inMemory.set(name, key)
    const cipher = this.#cipher()
    if (cipher)
      writeText(
        this.#path,
        JSON.stringify(withValueAt(this.#read(), [name], key && cipher.encrypt(key).toString('base64'))),
      )
  }

  get #path(): string {
    return join(profileDir(), 'keys.json')
  }

  #read(): JsonObject {
    const stored = parseJson(readText(this.#path) ?? '')
    return isObject(stored) ? stored : {}
  }
}
