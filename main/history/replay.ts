import { setImmediate as yieldToEvents } from 'node:timers/promises'
import { UserError } from '#shared/errors'
import { describeUnplayable } from '#shared/history/recording'
import { EndpointError } from '../models/endpoint-error'
import type { Transport } from '../models/transport'
import { playTrial, type TrialContext, type TrialSpec } from '../runs/trial'
import type { BodyCaller } from '../tools/bodies'
import { outsideCallOf, readRecording, summarizeRequest, type Asked, type Take } from './recording'

const PARTS: Record<keyof Asked, string> = {
  tools: 'the tools’ definitions have changed',
  settings: 'the model’s settings have changed',
  conversation: 'the system prompt or the request has changed',
}

/** How far a trial has got through its take. */
interface Playback {
  take: Take | undefined
  turn: number
  /** Why the take does not fit. */
  misfit?: string
}

/** Plays trials from a recording, each from its own take. Nothing is sent, so no key is needed. */
export class Replay {
  readonly transport: Transport
  #takes: Map<string, Take>
  #playing = new Map<string, Playback>()

  constructor(dir: string, file: string) {
    const takes = readRecording(dir, file)
    if (!takes) throw new UserError(`There is no recording ${file}. Make one with: callsheet run --record`)
    this.#takes = takes
    this.transport = {
      url: `the recording ${file}`,
      send: async (body, { key }) => {
        // Without this, a long replay would never let Stop be heard.
        await yieldToEvents()
        return { status: 200, headers: {}, text: nextReply(this.#playing.get(key)!, body) }
      },
    }
  }

  /** A trial whose take is stale or missing ends as an error: it says nothing about the wording. */
  async play(spec: TrialSpec, context: TrialContext): ReturnType<typeof playTrial> {
    const { key } = context.dialogue
    const playback: Playback = { take: this.#takes.get(key), turn: 0 }
    const now = context.project.settings.now ?? playback.take?.now ?? context.now
    this.#playing.set(key, playback)
    try {
      const played = await playTrial(spec, { ...context, now, bodies: recordedBodies(playback, context.bodies) })
      if (playback.misfit) Object.assign(played.transcript, { ending: 'endpoint-error', reason: playback.misfit })
      return played
    } finally {
      this.#playing.delete(key)
    }
  }
}

function noteMisfit(playback: Playback, change: string): string {
  return (playback.misfit ??= describeUnplayable(playback.take && change))
}

function nextReply(playback: Playback, request: string): string {
  const recorded = playback.take?.turns[playback.turn++]
  if (!recorded) throw new EndpointError(noteMisfit(playback, 'the conversation now goes on for longer'))
  const asked = summarizeRequest(request)
  const part = (Object.keys(PARTS) as (keyof Asked)[]).find((name) => asked[name] !== recorded.asked[name])
  if (!part) return JSON.stringify(recorded.reply)
  const isLater = part === 'conversation' && playback.turn > 1
  throw new EndpointError(noteMisfit(playback, isLater ? 'a tool’s result has changed' : PARTS[part]))
}

function recordedBodies(playback: Playback, live: BodyCaller): BodyCaller {
  const unused = [...(playback.take?.results ?? [])]
  return {
    async call(offered, args, signal) {
      const call = outsideCallOf(offered, args)
      if (!call) return live.call(offered, args, signal)
      const index = unused.findIndex((recorded) => recorded.call === call)
      if (index < 0) return { error: noteMisfit(playback, `the body of \`${offered.id}\`, or its call, has changed`) }
      const { result = null, error } = unused.splice(index, 1)[0]!
      return error === undefined ? { result } : { error }
    },
  }
}
