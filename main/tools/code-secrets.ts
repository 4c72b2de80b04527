import { variablesReadBy } from '#shared/format/secret-names'
import { mapStrings, type Json } from '#shared/json'
import { toJson } from '#shared/json-text'
import { masker, maskUrlPasswords, secretsIn, type Secret } from '#shared/masking'
import type { ProjectContext } from '../project/context'
import { foldersInRepository } from '../project/python-module'
import { readDotEnv } from '../system/secrets'
import type { Outcome } from './bodies'

/** Code that takes the environment or a `.env` file as a whole, or picks a variable by a name that it computes. */
const READS_EVERY_VARIABLE =
  /(?<!\}\s*=\s*)\bprocess\.env\b(?!\??\.\w|\[["']\w+["']\])|\benviron\b(?!(\.get\(\s*|\[)["']\w+["'][\],)])|\bgetenv\((?!\s*["']\w+["'][,)])|[/"'`]\.env["'`]|\b(dotenv_values|BaseSettings)\b/

export interface CodeSecrets {
  /** Those that the code names, typed ones included. */
  wanted: string[]
  mask(outcome: Outcome): Outcome
}

/**
 * Code gets the whole environment, so any variable could leak through it. A result is judged, so it loses only what is
 * surely a secret. An error or a log loses whatever may be one. `code` is the text of the module and its imports.
 */
export function secretsOfCode({ dir, project, secrets }: ProjectContext, path: string, code: string): CodeSecrets {
  // The code can read the models' keys as well, whatever they are called. Looking them up has them masked.
  for (const { apiKeyEnv } of Object.values(project.settings.models ?? {})) if (apiKeyEnv) secrets.get(apiKeyEnv)
  const wanted = variablesReadBy(code)
  const words = new Set(code.match(/\w+/g))
  const readsAll = READS_EVERY_VARIABLE.test(code)
  const isRead = ({ name }: Secret): boolean => readsAll || words.has(name)

  // A program often loads a `.env` of its own.
  const inFiles = [dir, ...foldersInRepository(path)].flatMap((folder) => Object.entries(dotEnvIn(folder)))
  const namesInFiles = new Set(inFiles.map(([name]) => name))
  const all = [...Object.entries(secrets.variables(wanted)), ...inFiles].flatMap(([name, value]) =>
    secretsIn(name, value?.trim() ?? ''),
  )
  const sure = all.filter((secret) =>
    secret.isDeclared ? secret.look === 'token' || isRead(secret) : secret.look === 'token' && isRead(secret),
  )
  // Code that could read any variable has hardly read one whose name it never spells, not even in parts.
  const parts = new Set(code.toUpperCase().match(/[A-Z\d]+/g))
  const mayBeChance = ({ name, look }: Secret): boolean =>
    look === 'words' &&
    !name
      .toUpperCase()
      .split('_')
      .every((part) => part === '' || parts.has(part))
  const maskResult = (result: Json): Json => {
    const mask = masker(sure.filter((secret) => !mayBeChance(secret) || toJson(result).includes(secret.name)))
    return mapStrings(result, mask, mask)
  }
  const inReport = masker(
    all.filter(
      (secret) => isRead(secret) || (secret.look !== 'words' && (secret.isDeclared || namesInFiles.has(secret.name))),
    ),
  )
  const maskReport = (text: string): string => maskUrlPasswords(inReport(text))
  return {
    wanted,
    mask: ({ result = null, error, logs }) => ({
      ...(error === undefined ? { result: maskResult(result) } : { error: maskReport(error) }),
      logs: logs && maskReport(logs),
    }),
  }
}

function dotEnvIn(folder: string): Record<string, string> {
  try {
    return readDotEnv(folder)
  } catch {
    // Python's virtual environment is often a folder of that name.
    return {}
  }
}
