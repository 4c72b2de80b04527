import type { InputOf, OutputOf, Procedure } from '#shared/api/procedure'
import { UserError } from '#shared/errors'
import type { Engine } from '../engine/engine'
import type { App, Tab } from './app'
import type { ProjectSession } from './project-session'

/** Where a call comes from, and the project that it names. */
export class Caller {
  constructor(
    readonly app: App,
    readonly tab: Tab,
    private readonly named: ProjectSession | undefined,
  ) {}

  get session(): ProjectSession {
    if (!this.named) throw new UserError('No project is open.', { code: 'no-project' })
    return this.named
  }

  get engine(): Engine {
    return this.session.engine
  }
}

export type Handlers<Procedures extends Record<string, Procedure>> = {
  [Name in keyof Procedures]: (
    input: InputOf<Procedures[Name]>,
    caller: Caller,
  ) => OutputOf<Procedures[Name]> | Promise<OutputOf<Procedures[Name]>>
}
