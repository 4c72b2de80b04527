import type { Project } from '#shared/format/project'
import { toolsFor } from '#shared/runs/applied-variant'
import type { ToolCall } from '#shared/runs/transcript'
import { isRecorded } from '../history/recording'
import type { Workspace } from '../workspace/workspace'
import type { Replay } from './replay'
import { runReset } from './reset'
import { playTrial, type PlayedTrial, type TrialContext, type TrialSpec } from './trial'
import { expectedAmong, expectedWritesOnly, writeTest, type WriteGate, type WriteTest } from './writes'

type Context = Omit<TrialContext, 'project' | 'bodies' | 'gate'>

/** Plays a run's trials so that none writes what its case did not ask for, and none sees another's state. */
export class TrialPlayer {
  #workspace: Workspace
  #project: Project
  #replay: Replay | undefined
  /** Settles when the last trial that needed the `reset` has ended. */
  #lastWriter: Promise<unknown> = Promise.resolve()
  #resetFailure: string | undefined

  constructor(workspace: Workspace, project: Project, replay: Replay | undefined) {
    this.#workspace = workspace
    this.#project = project
    this.#replay = replay
  }

  /** `beforeWrite` is told of each write that is about to leave. */
  async play(spec: TrialSpec, context: Context, beforeWrite: (call: ToolCall) => void): Promise<PlayedTrial> {
    const project = this.#project
    const { reset } = project.settings
    const { signal } = context.requestContext
    const tools = toolsFor(spec.applied, spec.testCase)
    const writes = writeTest(project, this.#workspace.bodies, signal)
    // A replay reaches no server, not even to ask it about a tool.
    const writesLive: WriteTest = async (offered) => !(this.#replay && isRecorded(offered.tool)) && writes(offered)
    const decide = expectedWritesOnly(spec.testCase, tools, writesLive)
    const gate: WriteGate = async (call, offered, earlier) => {
      const write = await decide(call, offered, earlier)
      if (write === 'sent') beforeWrite(call)
      return write
    }
    const play = (): Promise<PlayedTrial> => {
      const bodies = this.#workspace.bodies.session()
      const whole = { ...context, project, bodies, gate }
      return (this.#replay?.play(spec, whole) ?? playTrial(spec, whole)).finally(bodies.close)
    }
    if (!reset || context.firstTurn) return play()
    if (!(await Promise.all(expectedAmong(tools, spec.testCase).map(writesLive))).includes(true)) return play()

    const played = this.#lastWriter.then(async (): Promise<PlayedTrial> => {
      signal.throwIfAborted()
      const reason = (this.#resetFailure ??= await runReset(this.#workspace, reset, signal))
      if (reason === undefined) return play()
      return { transcript: { turns: [], ending: 'setup-error', answer: null, reason }, endsRun: true }
    })
    this.#lastWriter = played.catch(() => {})
    return played
  }
}
