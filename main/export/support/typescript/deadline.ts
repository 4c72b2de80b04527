/** Callsheet interrupts a pattern that backtracks without end. Here, patterns run as any others in your process do. */
export function withPatternDeadline<T>(_subject: unknown, work: () => T): T {
  return work()
}

export class RunawayPattern extends Error {}
