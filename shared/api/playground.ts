import { z } from 'zod'
import { messageSchema } from '../format/case'
import type { JsonObject } from '../json'
import type { Exchange, Transcript } from '../runs/transcript'
import { returns } from './procedure'

export const playgroundApi = {
  /** Plays the model's side from the last message on. Meanwhile it sends `chat` events. Null where it was stopped. */
  'playground.send': returns<{ transcript: Transcript; exchanges: Exchange[] } | null>()(
    z.object({ model: z.string(), messages: z.array(messageSchema).min(1) }),
  ),
  /** Answers a `write-question` event. */
  'playground.answer': returns<void>()(z.object({ id: z.string(), isAllowed: z.boolean() })),
  /** A tool's entry in a request to this model, as JSON text. Nothing is sent. */
  'tool.asSent': returns<string>()(z.object({ id: z.string(), model: z.string() })),
}

/** A call that may write, with the defaults that its body would get. */
export interface WriteQuestion {
  name: string
  args: JsonObject
}

export type PlaygroundEvent =
  { type: 'chat'; transcript: Transcript } | ({ type: 'write-question'; id: string } & WriteQuestion)
