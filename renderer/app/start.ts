import { call, onEvent } from '../state/engine'
import { isWorkKept } from '../state/kept-work'
import { loadAppState, mayLeave } from '../state/open-project'
import { save, useSaving } from '../state/saving'
import { commitField } from '../ui/focus'
import { attempt } from '../ui/toast'
import { listenForShortcuts, runMenuCommand } from './commands'
import { partsOf } from './feature'

export async function start(): Promise<void> {
  listenForShortcuts()
  onEvent('command', ({ id }) => void runMenuCommand(id))
  onEvent('closing', () =>
    attempt(async () => {
      commitField()
      if (await mayLeave()) await call('app.close', {})
    }),
  )
  window.addEventListener('blur', () => void save())
  if (!window.callsheet)
    window.addEventListener(
      'beforeunload',
      (event) => (useSaving.getState().isSaved && isWorkKept()) || event.preventDefault(),
    )
  const items = partsOf('commands').flatMap(({ id, title, menu, shortcut }) =>
    menu ? { id, title, menu, shortcut } : [],
  )
  await attempt(() => Promise.all([loadAppState(), call('app.setMenu', { items })]))
}
