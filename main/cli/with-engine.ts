import type { Engine } from '../engine/engine'

/** Resolves to its exit status, where that may be other than 0. */
type ProjectCommand<Flags> = (engine: Engine, flags: Flags) => Promise<number | void>

/** Opens a project for one command, and ends its processes afterwards. Running a project is the consent to run its code. */
export async function withEngine<T>(dir: string, work: (engine: Engine) => Promise<T>): Promise<T> {
  const engine = new (await import('../engine/engine')).Engine(dir, { isTrusted: true })
  try {
    return await work(engine)
  } finally {
    await engine.close()
  }
}

/** The action of a command that works on the project in `dir`. Nothing is loaded until it runs. */
export function onProject<Flags>(
  load: () => Promise<ProjectCommand<Flags>>,
): (dir: string, flags: Flags) => Promise<void> {
  return async (dir, flags) => {
    const command = await load()
    process.exitCode = (await withEngine(dir, (engine) => command(engine, flags))) ?? 0
  }
}
