import { setImmediate } from 'node:timers/promises'

/** The window's keystrokes pass through this process, so it never works for longer at a stretch. */
export const STRETCH_MS = 8

let queue: Promise<void> = Promise.resolve()

/** Lets one waiter go on in each round of the event loop. Replies come in bursts, which would be worked off in one go. */
export function yieldInOrder(): Promise<void> {
  return (queue = queue.then(() => setImmediate()))
}
