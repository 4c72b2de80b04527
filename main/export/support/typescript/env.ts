import { ENV_PLACEHOLDER } from '#shared/format/secret-names'
import { masker, maskUrlPasswords, secretsIn, type Secret } from '#shared/masking'

declare const process: { env: Record<string, string | undefined> }

const handedOut = new Map<string, Secret[]>()

/** Reads variables from the environment, and masks each secret among those that it has handed out. */
export const secrets = {
  require(name: string): string {
    const value = process.env[name]?.trim()
    if (!value) throw new Error(`The variable ${name} is not set.`)
    handedOut.set(
      name,
      secretsIn(name, value).filter(({ text, look }) => look !== 'words' || text.length >= 8),
    )
    return value
  },
  fill: (text: string): string => text.replace(ENV_PLACEHOLDER, (_, name: string) => secrets.require(name)),
  mask: (text: string): string => masker([...handedOut.values()].flat())(text),
}

/** Code may read any variable. Its result loses what is surely a secret, and its error whatever may be one. */
export function maskEnvironment(text: string, isError: boolean): string {
  const all = Object.entries(process.env).flatMap(([name, value = '']) => secretsIn(name, value.trim()))
  if (isError)
    return maskUrlPasswords(masker(all.filter(({ isDeclared, look }) => isDeclared || look === 'token'))(text))
  return masker(all.filter(({ isDeclared, look }) => isDeclared && look !== 'words'))(text)
}
