import type { HttpBody, Tool } from '#shared/format/tool'
import { unlessEmpty, withValueAt } from '#shared/json'

export interface HttpFormProps {
  id: string
  http: HttpBody
  effects: Tool['effects']
  /** The tool's top-level parameters. */
  parameters: { name: string; type?: string }[]
  /** Undefined removes the setting. */
  set: <Key extends keyof HttpBody>(key: Key, value: HttpBody[Key]) => void
}

/** Sets or removes one entry. A mapping that is left empty is undefined, so that it leaves the file. */
export function withEntry<T extends object>(record: T | undefined, key: string, value: unknown): T | undefined {
  const next = withValueAt(record ?? ({} as T), [key], value)
  return unlessEmpty(next)
}
