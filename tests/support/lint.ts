import type { Project } from '#shared/format/project'

/** A project in memory, for pure checks. */
export function projectOf({ tools = {}, cases = [], settings = {} } = {}): Project {
  return {
    settings: { version: 1, ...settings },
    tools,
    suites: { main: cases },
    variants: {},
    sources: {},
    problems: [],
  }
}
