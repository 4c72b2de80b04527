import { UserError } from '#shared/errors'
import { toJson } from '#shared/json-text'
import type { RunRecord } from '#shared/runs/record'
import type { History } from './history'

const POLL_MS = 1000

export interface HistoryWatch {
  /** Looks now, without waiting for the next poll. */
  check(): void
  stop(): void
}

/**
 * Tells of changes to the list of runs. It polls, because the death of another process changes a run's status and
 * touches no file. `isOutside` is true once another process has written and no run is under way.
 */
export function watchHistory(
  history: History,
  onChange: (runs: RunRecord[], isOutside: boolean) => void,
): HistoryWatch {
  let known = '[]'
  let version = 0
  const check = (): void => {
    try {
      const runs = history.runs()
      if (toJson(runs) === known) return
      known = toJson(runs)
      const isOutside = runs.every(({ status }) => status !== 'running') && history.outsideVersion() !== version
      if (isOutside) version = history.outsideVersion()
      onChange(runs, isOutside)
    } catch (error) {
      // A history that cannot be read is reported when the window asks for it, and not once a second.
      if (!(error instanceof UserError)) throw error
    }
  }
  const timer = setInterval(check, POLL_MS).unref()
  return { check, stop: () => clearInterval(timer) }
}
