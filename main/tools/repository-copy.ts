import { existsSync } from 'node:fs'
import { join, sep } from 'node:path'
import { IN_A_PACKAGE } from '../project/imports'

/** A repository's files as they were at another commit. Nothing is installed there, so packages come from the original. */
export interface RepositoryCopy {
  original: string
  root: string
}

function moved(path: string, from: string, to: string): string {
  return `${path}${sep}`.startsWith(`${from}${sep}`) ? join(to, path.slice(from.length)) : path
}

export function inOriginal(copy: RepositoryCopy | undefined, path: string): string {
  return copy ? moved(path, copy.root, copy.original) : path
}

/** A package, or a file that git does not hold, stays where it is. */
export function inCopy(copy: RepositoryCopy | undefined, path: string): string {
  const twin = copy && !IN_A_PACKAGE.test(path) ? moved(path, copy.original, copy.root) : path
  return existsSync(twin) ? twin : path
}
