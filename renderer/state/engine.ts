import type { Api, AppEvent, Bridge, Method } from '#shared/api/contract'
import type { Answer, InputOf, OutputOf } from '#shared/api/procedure'
import { UserError } from '#shared/errors'
import { fromJson, toJson } from '#shared/json-text'
import { useProjectStore } from './project'

declare global {
  interface Window {
    /** `pathOf` is empty for a file that is on no disk, such as one dragged out of a mail. */
    callsheet?: Bridge & { pathOf(file: File): string }
  }
}

/** In a browser, the token in the page's address goes with every request, and so does a name for this tab. */
function webBridge(): Bridge {
  const query = `${location.search}&tab=${crypto.randomUUID()}`
  const events = new EventSource(`/events${query}`)
  const isConnected = new Promise((resolve) => (events.onopen = events.onerror = resolve))
  return {
    async call(method, body) {
      await isConnected
      const response = await fetch(`/api/${method}${query}`, { method: 'POST', body }).catch(() => {
        throw new UserError('Callsheet is no longer running. Start it again, and open the address that it prints.')
      })
      if (!response.ok) throw new UserError(await response.text())
      return response.text()
    },
    listen: (listener) => events.addEventListener('message', ({ data }: MessageEvent<string>) => listener(data)),
  }
}

const bridge = window.callsheet ?? webBridge()
const listeners = new Set<(event: AppEvent) => void>()
bridge.listen((text) => {
  const event = fromJson(text) as AppEvent
  for (const listener of listeners) listener(event)
})

export type Input<M extends Method> = InputOf<Api[M]>
export type Output<M extends Method> = OutputOf<Api[M]>

/** Asks the engine. Where the answer depends on the latest keystrokes, use `callSaved`. */
export async function call<M extends Method>(method: M, input: Input<M>): Promise<Output<M>> {
  const answer = fromJson(
    await bridge.call(method, toJson({ project: useProjectStore.getState().dir, input })),
  ) as Answer
  if ('error' in answer) throw new UserError(answer.error.message, answer.error)
  return answer.value as Output<M>
}

/** Returns the function that stops listening. */
export function onEvent<Type extends AppEvent['type']>(
  type: Type,
  handle: (event: Extract<AppEvent, { type: Type }>) => void,
): () => void {
  const listener = (event: AppEvent): void => {
    if (event.type === type) handle(event as Extract<AppEvent, { type: Type }>)
  }
  listeners.add(listener)
  return () => void listeners.delete(listener)
}
