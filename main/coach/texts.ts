import { answersFor, isOfForm, type Blame } from '#shared/coach/blame'
import { demandsOf, textKey, type Demand, type ToolText } from '#shared/coach/demands'
import { examplesIn } from '#shared/coach/examples'
import { MOST_TEXTS, type Step } from '#shared/coach/improve-plan'
import type { Candidate, Change } from '#shared/coach/improvement'
import { firstDraft, rewordByRules, textOfDraft, type Draft } from '#shared/coach/rules/reword'
import type { Subject } from '#shared/coach/rules/subject'
import { DESCRIPTION_PATH } from '#shared/coach/wording'
import type { Case } from '#shared/format/case'
import { mayWrite } from '#shared/format/effects'
import type { Project } from '#shared/format/project'
import { asText, parsePointer, valueAt } from '#shared/json'
import { entryOf } from '#shared/maps'

/** Among this many cases or more, a lone failure is often noise or a doubtful label. */
const SEVERAL_CASES = 12

/** What the search remembers of one text. */
export interface TextState extends ToolText {
  original: string
  /** As it stands, with the candidate that made it so. */
  draft: Draft
  kept?: Candidate
  /** Whether it won by a clear lead of its own. */
  isClear?: boolean
  tried: string[]
  turns: Map<string, number>
}

export interface Rewording {
  draft: Draft
  reason: string
}

export interface Offer extends Rewording {
  state: TextState
  change: Change
  /** It stands beside its tool's new description, and is kept only if the tool does worse without it. */
  isSupport?: boolean
  /** Its source has tried no text of this tool before. */
  isToolsFirst: boolean
}

type Propose = (subject: Subject, present: string) => Promise<Rewording | undefined>

/** The texts that the search has met, and what to try next for each. */
export class Texts {
  /** The faults of the project as written. */
  firstBlames: Blame[] = []
  #states = new Map<string, TextState>()
  #demands: Demand[]
  #triedTools = { rules: new Set<string>(), proposer: new Set<string>() }

  constructor(
    private readonly project: Project,
    private readonly cases: Case[],
  ) {
    this.#demands = cases.flatMap((testCase) => demandsOf(testCase, project.tools))
  }

  get kept(): TextState[] {
    return [...this.#states.values()].filter(({ kept }) => kept)
  }

  /** The next wording of each text that this step is about. */
  async offers({ source, texts }: Step, open: Blame[], round: number, propose: Propose): Promise<Offer[]> {
    const offers: Offer[] = []
    const add = async (blames: Blame[], textOf: (blame: Blame) => ToolText, most = MOST_TEXTS): Promise<void> => {
      const ranked = this.#rank(
        blames,
        textOf,
        (tool) => round === 1 && failingCases(open.filter((blame) => blame.tool === tool)) === 1,
      )
      for (const { state, subject } of source === 'rules' ? ranked : ranked.slice(0, MOST_TEXTS)) {
        if (offers.length === most) break
        const rewording =
          source === 'rules'
            ? rewordByRules(subject, state.draft, state.turns)
            : await propose(subject, state.kept?.changes[0]!.text ?? state.original)
        if (!rewording) continue
        const change = changeOf(subject, state, rewording.draft)
        offers.push({ ...rewording, state, change, isToolsFirst: !this.#triedTools[source].has(state.tool) })
      }
    }
    const ofParameters = open.filter(({ parameter }) => parameter !== null)
    const ofTools = open.filter(({ parameter }) => parameter === null)
    if (texts === 'tools') await add(ofTools, descriptionOf)
    else if (texts === 'parameters')
      await add(source === 'rules' ? ofParameters.filter((blame) => !isOfForm(blame)) : ofParameters, placeOf)
    else {
      await add(ofParameters.filter(isOfForm), placeOf, MOST_TEXTS / 2)
      await add(open, descriptionOf)
      offers.push(...this.#supportsOf(offers, ofParameters))
    }
    for (const { state } of offers) this.#triedTools[source].add(state.tool)
    return offers
  }

  /** A tool's first new description comes with one for each blank parameter, which would else be passed over. */
  #supportsOf(offers: Offer[], open: Blame[]): Offer[] {
    const hasTeam = (tool: string): boolean =>
      open.some((blame) => blame.tool === tool) &&
      offers.some(({ state, isToolsFirst }) => isToolsFirst && state.tool === tool && state.parameter === null)
    return [...new Set([...open, ...this.#demands].map((text) => this.#stateOf(placeOf(text))))]
      .filter((state) => hasTeam(state.tool) && !state.original.trim() && !state.kept)
      .filter((state) => !offers.some((offer) => offer.state === state))
      .map((state) => {
        const subject = this.#subjectOf(state, open)
        const draft = firstDraft(subject)
        const change = changeOf(subject, state, draft)
        return { draft, reason: 'By rule: it had no description.', state, change, isSupport: true, isToolsFirst: true }
      })
  }

  /** Those with the most failures first. One that has had its tries makes way. */
  #rank(
    open: Blame[],
    textOf: (blame: Blame) => ToolText,
    isAllItHas: (tool: string) => boolean,
  ): { state: TextState; subject: Subject }[] {
    const all = [...new Set(open.map((blame) => this.#stateOf(textOf(blame))))].map((state) => {
      const subject = this.#subjectOf(state, open)
      const failing = failingCases(subject.open)
      return { state, subject, failing, urgency: failing / (1 + state.tried.length) }
    })
    return all
      .filter(({ state, failing }) => failing > 1 || this.cases.length < SEVERAL_CASES || isAllItHas(state.tool))
      .sort((left, right) => right.urgency - left.urgency)
  }

  #stateOf(text: ToolText): TextState {
    return entryOf(this.#states, textKey(text), () => {
      const original = asText(valueAt(this.project.tools[text.tool], parsePointer(text.path)) ?? '')
      return { ...text, original, draft: { written: original, sentences: {} }, tried: [], turns: new Map() }
    })
  }

  #subjectOf(state: TextState, open: Blame[]): Subject {
    const { tool, parameter, path, tried } = state
    const isOwn = (blame: Blame): boolean => answersFor(state, blame)
    const demands = this.#demands.filter((demand) => demand.tool === tool)
    const faults = { open: open.filter(isOwn), earlier: this.firstBlames.filter(isOwn) }
    const { tools, settings } = this.project
    const facts = { tools, system: settings.system, mayWrite: mayWrite(tools[tool]!, this.project) }
    return { tool, parameter, path, tried, cases: this.cases, demands, ...facts, ...faults }
  }
}

export function changesOf(kept: TextState[]): Change[] {
  return kept.flatMap((state) => state.kept!.changes).sort((left, right) => (textKey(left) < textKey(right) ? -1 : 1))
}

function failingCases(blames: Blame[]): number {
  return new Set(blames.map((blame) => blame.case)).size
}

function placeOf({ tool, parameter, path }: ToolText): ToolText {
  return { tool, parameter, path }
}

function descriptionOf({ tool }: ToolText): ToolText {
  return { tool, parameter: null, path: DESCRIPTION_PATH }
}

function changeOf(subject: Subject, state: TextState, draft: Draft): Change {
  const text = textOfDraft(subject, draft)
  return { ...placeOf(state), before: state.original, text, examples: examplesIn(text, subject) }
}
