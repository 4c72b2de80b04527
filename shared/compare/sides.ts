import { BASE_VARIANT } from '../format/variant'

export const WORKING_TREE = 'working-tree'

export function variantOfRef(ref: string): string {
  return `git:${ref}`
}

/** What a comparison runs before the variants that it names. The first is its base. */
export function firstVariants({ against }: { against?: string }): string[] {
  return against === undefined ? [BASE_VARIANT] : [variantOfRef(against), WORKING_TREE]
}
