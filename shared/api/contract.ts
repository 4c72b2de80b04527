import type { Project } from '../format/project'
import { appApi, type Job } from './app'
import { coachApi } from './coach'
import { compareApi } from './compare'
import { exportApi } from './export'
import { historyApi, type HistoryEvent } from './history'
import { importApi } from './import'
import { lintApi } from './lint'
import { modelsApi } from './models'
import { playgroundApi, type PlaygroundEvent } from './playground'
import { projectApi } from './project'
import { runsApi, type ResultChanges } from './runs'

/** All that the window can ask. The handlers' types, the validation and the bridge derive from it. */
export const api = {
  ...appApi,
  ...projectApi,
  ...runsApi,
  ...modelsApi,
  ...historyApi,
  ...playgroundApi,
  ...compareApi,
  ...exportApi,
  ...importApi,
  ...lintApi,
  ...coachApi,
}

export type Api = typeof api
export type Method = keyof Api

export type AppEvent =
  /** The files changed other than by the window's own save. */
  | { type: 'project'; project: Project }
  | { type: 'job'; job: Job | null }
  | ({ type: 'results' } & ResultChanges)
  /** From the native menu. */
  | { type: 'command'; id: string }
  | { type: 'closing' }
  | HistoryEvent
  | PlaygroundEvent

/** The window's only way out, over IPC or over HTTP. Inputs, answers and events cross as JSON text. */
export interface Bridge {
  call(method: Method, input: string): Promise<string>
  listen(listener: (event: string) => void): void
}
