import { secretsNamedIn } from '#shared/format/secret-names'
import type { Tool } from '#shared/format/tool'
import { entryOf } from '#shared/maps'
import { uniqueName } from '#shared/names'

interface Api {
  title: string
  /** Undefined where the document gives no address, so that only its paths tell it from another. */
  server: string | undefined
  paths: string[]
}

const withoutPlaceholders = (path: string): string => path.replace(/\{+[^{}]*\}+/g, '')

/**
 * Names the variables of one document, each by its `purpose`. The prefix keeps a document from naming a variable that
 * holds another service's key, and a name that the tools of another API use is passed over.
 */
export function variableNamer({ title, server, paths }: Api, tools: Record<string, Tool>): (purpose: string) => string {
  const origin = server && /^https?:\/\/[^/]+/i.exec(server)?.[0]
  const ownPaths = new Set(paths.map(withoutPlaceholders))
  const isOfThisApi = ({ http }: Tool): boolean =>
    origin ? `${http?.url}/`.startsWith(`${origin}/`) : ownPaths.has(withoutPlaceholders(http?.url ?? ''))
  const namesIn = (some: Tool[]): string[] => secretsNamedIn(some.map(({ http }) => http))
  const own = new Set(namesIn(Object.values(tools).filter(isOfThisApi)))
  const taken = namesIn(Object.values(tools)).filter((name) => !own.has(name))
  const names = new Map<string, string>()
  return (purpose) =>
    entryOf(names, purpose, () => {
      const words = `${title} ${purpose}`.toUpperCase().match(/[A-Z\d]+/g) ?? []
      return uniqueName(['OPENAPI', ...words].join('_'), [...taken, ...names.values()], '_')
    })
}
