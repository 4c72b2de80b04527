import { create } from 'zustand'
import type { WriteQuestion } from '#shared/api/playground'
import { messageOf } from '#shared/errors'
import { messagesUpTo, type ChatTurn } from '#shared/playground/chat'
import type { Exchange } from '#shared/runs/transcript'
import { call, onEvent } from '../../state/engine'
import { showPanel } from '../../state/navigation'
import { onProjectSwitch, recall, remember } from '../../state/project'
import { currentModels } from '../../state/results'
import { callSaved } from '../../state/saving'

export interface Turn extends ChatTurn {
  model: string
  exchanges?: Exchange[]
  failure?: string
}

interface Chat {
  turns: Turn[]
  isWaiting: boolean
  input: string
  /** The call that the chat waits to hear about. */
  question?: WriteQuestion & { id: string }
}

export const useChat = create<Chat>(() => ({
  turns: [],
  isWaiting: false,
  input: '',
}))

onProjectSwitch(() => useChat.setState({ turns: recall<Turn[]>('chat') ?? [], isWaiting: false, input: '' }, true))

function updateLast(change: Partial<Turn>): void {
  useChat.setState(({ turns, isWaiting }) =>
    isWaiting ? { turns: turns.with(-1, { ...turns.at(-1)!, ...change }) } : {},
  )
}

onEvent('chat', ({ transcript }) => updateLast({ transcript }))
// Tabs on one project share its chat, or each would write over the other's.
onEvent('kept', ({ entry: { name, value = [] } }) => {
  if (name === 'chat' && !useChat.getState().isWaiting) useChat.setState({ turns: value as Turn[] })
})
onEvent('write-question', (question) => {
  useChat.setState({ question })
  showPanel('playground')
})

export async function answer(isAllowed: boolean): Promise<void> {
  const { question } = useChat.getState()
  useChat.setState({ question: undefined })
  if (question) await call('playground.answer', { id: question.id, isAllowed })
}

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
  useChat.setState({ isWaiting: false, question: undefined })
  setTurns(useChat.getState().turns)
}

/** Sends what is in the message box. */
export async function send(): Promise<void> {
  const { input, turns } = useChat.getState()
  useChat.setState({ input: '' })
  await say(input.trim(), turns.length)
}

export async function replay(): Promise<void> {
  const { turns } = useChat.getState()
  if (turns.length > 0) await say(turns.at(-1)!.input, turns.length - 1)
}
