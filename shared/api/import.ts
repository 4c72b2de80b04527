import { z } from 'zod'
import type { Found } from '../import/found'
import { readOptionsSchema, sourceSchema, type ListedServers } from '../import/source'
import { returns } from './procedure'

export const importApi = {
  /** Null where the source is no list of MCP servers. Starts none. */
  'import.servers': returns<ListedServers | null>()(z.object({ source: sourceSchema })),
  /** Changes nothing: the window plans the edits, and saves them as one step. */
  'import.read': returns<Found>()(z.object({ source: sourceSchema, options: readOptionsSchema })),
}
