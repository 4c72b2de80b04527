/** A failure that the user can mend. Its message is shown as it is, with no stack. */
export class UserError extends Error {
  override name = 'UserError'
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

/** How every refusal for want of trust begins. */
export const TRUST_REQUEST = 'Trust this folder to'
