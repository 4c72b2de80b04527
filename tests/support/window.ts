import { onTestFinished, vi } from 'vitest'
import { App } from '#main/api/app'
import { dispatch } from '#main/api/dispatch'
import { fromJson, toJson } from '#shared/json-text'
import { tempDir } from './project'

/** Talks to the engine as the window does, with a profile of its own. `heard` holds every answer and event. */
export async function openAsWindow(
  dir: string,
  { isTrusted = true, home = tempDir(), cipher = undefined as unknown } = {},
) {
  vi.stubEnv('CALLSHEET_HOME', home)
  const app = new App({ cipher: () => cipher } as never)
  onTestFinished(() => app.close())
  const tab = await openTab(app, dir)
  if (isTrusted) await tab.ask('project.trust', { isTrusted })
  return { ...tab, app, home }
}

/** One more tab of the same app. `answer` gives errors as values, where `ask` throws them. */
export async function openTab(app: App, dir: string) {
  const heard: unknown[] = []
  const tab = Object.assign(app.tab(crypto.randomUUID()), { send: (event) => heard.push(event) })
  let project = null
  const answer = async (method: string, input = {}) => {
    const answered = fromJson(toJson(await dispatch(app, tab, method, { project, input })))
    heard.push(answered)
    project = answered.value?.dir && method.startsWith('project.') ? answered.value.dir : project
    return answered
  }
  const ask = async (method: string, input = {}) => {
    const { error, value } = await answer(method, input)
    if (error) throw Object.assign(new Error(), error)
    return value
  }
  await ask('project.open', { dir })
  return { ask, answer, heard, engine: tab.shown!.engine }
}
