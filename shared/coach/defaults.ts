// Apart from the schemas, so that `--help` can name these without loading zod.

export const DRAFT_KINDS = ['paraphrase', 'near-miss', 'between-tools', 'missing-value'] as const
export const DEFAULT_DRAFT_COUNT = 5
export const MOST_DRAFTS = 30
export const DEFAULT_ROUNDS = 3
/** A loss of this many points of pass rate is a real one. */
export const DEFAULT_MARGIN = 5
