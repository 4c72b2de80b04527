import { MessagesSquare, RotateCcw } from 'lucide-react'
import type { Feature } from '../../app/feature'
import { showPanel, useNavigation } from '../../state/navigation'
import { canRun } from '../results/run'
import { replay, send, useChat } from './chat'
import { Playground } from './playground'

/** Many chats send on Mod+Enter, and whoever has just typed a message means that. */
function hasMessageInHand(): boolean {
  return document.activeElement?.matches('.composer textarea') === true && useChat.getState().input.trim() !== ''
}

export const feature: Feature = {
  panels: [{ id: 'playground', title: 'Playground', order: 20, Component: Playground }],
  commands: [
    {
      id: 'panel.playground',
      title: 'Show the playground',
      icon: MessagesSquare,
      menu: 'View',
      run: () => showPanel('playground', 'message'),
    },
    {
      id: 'playground.replay',
      title: 'Replay the last turn',
      icon: RotateCcw,
      // While a chat is in view, the key that runs replays it instead: this feature's commands come first.
      shortcut: 'Mod+Enter',
      isEnabled: () =>
        useNavigation.getState().panel === 'playground' &&
        (useChat.getState().turns.length > 0 || hasMessageInHand()) &&
        canRun(),
      run: () => (hasMessageInHand() ? send() : replay()),
    },
  ],
}
