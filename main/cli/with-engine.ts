import { Engine } from '../engine/engine'

/** Opens a project for one command, and ends its processes afterwards. Running a project is the consent to run its code. */
export async function withEngine<T>(dir: string, work: (engine: Engine) => Promise<T> | T): Promise<T> {
  const engine = new Engine(dir, { isTrusted: true })
  try {
    return await work(engine)
  } finally {
    await engine.close()
  }
}
