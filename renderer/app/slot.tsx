import type { ReactNode } from 'react'
import type { Option } from '../ui/fields'
import type { NamedPart, Part } from './feature'

/** Renders each part with the same props. */
export function renderParts<Props extends object>(parts: Part<Props>[], props: Props): ReactNode {
  return parts.map(({ Component }, index) => <Component key={index} {...props} />)
}

/** For parts of which one shows at a time: the choices, and the one with this ID or else the first. */
export function choosePart<P extends Pick<NamedPart, 'id' | 'title'>>(
  parts: P[],
  id: string | undefined,
): { options: Option<string>[]; chosen: P } {
  return {
    options: parts.map((part) => ({ value: part.id, label: part.title })),
    chosen: parts.find((part) => part.id === id) ?? parts[0]!,
  }
}
