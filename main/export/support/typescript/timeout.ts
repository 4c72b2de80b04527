export const DEFAULT_TIMEOUT_MS = 10_000

export function timeoutError(timeoutMs: number): Error {
  return new Error(`The tool did not finish within ${timeoutMs.toLocaleString('en-US')} ms.`)
}

/** Stops waiting for the work. It cannot stop the work itself. */
export function withTimeout<T>(work: Promise<T>, timeoutMs: number): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(timeoutError(timeoutMs)), timeoutMs)
    work.then(resolve, reject).finally(() => clearTimeout(timer))
  })
}
