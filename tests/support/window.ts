import { onTestFinished, vi } from 'vitest'
import { dispatch } from '#main/api/dispatch'
import { Session } from '#main/api/session'
import { tempDir } from './project'

/** Talks to the engine as the window does, with a profile of its own. `heard` holds every answer and event. */
export async function openAsWindow(
  dir: string,
  { isTrusted = true, home = tempDir(), cipher = undefined as unknown } = {},
) {
  vi.stubEnv('CALLSHEET_HOME', home)
  const heard: unknown[] = []
  const session = new Session((event) => heard.push(event), { cipher: () => cipher } as never)
  onTestFinished(() => session.close())
  const ask = async (method: string, input = {}) => {
    const answer = JSON.parse(JSON.stringify(await dispatch(session, method, input)))
    heard.push(answer)
    if ('error' in answer) throw Object.assign(new Error(), answer.error)
    return answer.value
  }
  await ask('project.open', { dir })
  if (isTrusted) await ask('project.trust', { isTrusted })
  return { ask, heard, home }
}
