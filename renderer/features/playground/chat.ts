import { create } from 'zustand'
import { messageOf } from '#shared/errors'
import { messagesUpTo, type ChatTurn } from '#shared/playground/chat'
import type { Exchange } from '#shared/runs/transcript'
import { confirmLiveChat } from '../../state/confirm-live'
import { onEvent } from '../../state/engine'
import { onProjectSwitch, recall, remember } from '../../state/project'
import { currentModels } from '../../state/results'
import { callSaved } from '../../state/saving'

export interface Turn extends ChatTurn {
  model: string
  exchanges?: Exchange[]
  failure?: string
}

export const useChat = create<{ turns: Turn[]; isWaiting: boolean; input: string }>(() => ({
  turns: [],
  isWaiting: false,
  input: '',
}))

onProjectSwitch(() => useChat.setState({ turns: recall<Turn[]>('chat') ?? [], isWaiting: false, input: '' }))

function updateLast(change: Partial<Turn>): void {
  useChat.setState(({ turns, isWaiting }) =>
    isWaiting ? { turns: turns.with(-1, { ...turns.at(-1)!, ...change }) } : {},
  )
}

onEvent('chat', ({ transcript }) => updateLast({ transcript }))

export function setTurns(turns: Turn[]): void {
  useChat.setState({ turns })
  remember(
    'chat',
    turns.map(({ exchanges: _exchanges, ...turn }) => turn),
  )
}

/** Says `input` after the first `kept` turns, with the tools and the model as they are now. */
async function say(input: string, kept: number): Promise<void> {
  const [model = ''] = currentModels()
  const turns = [...useChat.getState().turns.slice(0, kept), { input, model }]
  useChat.setState({ turns, isWaiting: true })
  try {
    updateLast(
      (await callSaved('playground.send', { model, messages: messagesUpTo(turns) })) ?? { failure: 'Stopped.' },
    )
  } catch (error) {
    updateLast({ failure: messageOf(error) })
  }
  useChat.setState({ isWaiting: false })
  setTurns(useChat.getState().turns)
}

/** Sends what is in the message box. */
export async function send(): Promise<void> {
  if (!(await confirmLiveChat())) return
  const { input, turns } = useChat.getState()
  useChat.setState({ input: '' })
  await say(input.trim(), turns.length)
}

export async function replay(): Promise<void> {
  const { turns } = useChat.getState()
  if (turns.length > 0 && (await confirmLiveChat())) await say(turns.at(-1)!.input, turns.length - 1)
}
