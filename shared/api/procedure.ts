import type { z } from 'zod'
import type { SerializedError } from '../errors'

/** One call that the window can make. `output` exists only as a type. */
export interface Procedure<Input extends z.ZodType = z.ZodType, Output = unknown> {
  input: Input
  output?: Output
}

/** `returns<Result>()(inputSchema)` declares a procedure. */
export function returns<Output>(): <Input extends z.ZodType>(input: Input) => Procedure<Input, Output> {
  return (input) => ({ input })
}

export type InputOf<P extends Procedure> = z.infer<P['input']>
export type OutputOf<P extends Procedure> = P extends Procedure<z.ZodType, infer Output> ? Output : never

/** Errors cross the bridge as values: Electron would otherwise wrap their messages in its own. */
export type Answer = { value: unknown } | { error: SerializedError }
