import { foldName } from '../names'
import { toFileId } from './ids'

export const YAML_FILE = /\.ya?ml$/i

/** A suite's ID is its path inside `cases/`. Only `.yaml` is left off, so that the ID always tells the file. */
export function suiteFile(suite: string): string {
  return YAML_FILE.test(suite) ? `cases/${suite}` : `cases/${suite}.yaml`
}

export function suiteOfFile(path: string): string {
  return path.slice('cases/'.length).replace(/(?<!\.[Yy][Aa]?[Mm][Ll])\.yaml$/, '')
}

/** The suite that a typed name means: one that exists, with or without its extension, or the nearest valid new one. */
export function suiteNamed(text: string, suites: string[] = []): string {
  const parts = text.split('/').filter(Boolean)
  const wanted = suiteOfFile(suiteFile(parts.map(toFileId).join('/') || '_'))
  const isWanted = (name: string): boolean => foldName(name) === foldName(wanted)
  return (
    suites.find((suite) => suite === text) ??
    suites.find(isWanted) ??
    suites.find((suite) => isWanted(suite.replace(YAML_FILE, ''))) ??
    wanted
  )
}

export function suiteIdProblem(suite: string): string | undefined {
  const nearest = suiteNamed(suite)
  return nearest === suite ? undefined : `\`${suite}\` cannot name a file on every system. Try \`${nearest}\`.`
}
