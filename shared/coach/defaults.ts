// Apart from the schemas, so that `--help` can name these without loading zod.

export const DEFAULT_ROUNDS = 2
/** In place of a proposer's ID: rules alone. */
export const NO_PROPOSER = 'none'
/** A loss of this many points of pass rate is a real one. */
export const DEFAULT_MARGIN = 5
