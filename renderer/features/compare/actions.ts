import { create } from 'zustand'
import { planComparison, withoutDeletedItems } from '#shared/compare/plan'
import type { CompareRequest } from '#shared/compare/request'
import { firstVariants } from '#shared/compare/sides'
import { messageOf } from '#shared/errors'
import type { RunRecord } from '#shared/runs/record'
import { currentPage, openPage } from '../../state/navigation'
import { currentProject, onProjectSwitch, recall, remember } from '../../state/project'
import { currentModels } from '../../state/results'
import { callSaved } from '../../state/saving'
import { toast } from '../../ui/toast'

interface Setup {
  /** As the user last left it. It may name variants and models that are gone. */
  request: CompareRequest
  isRunning: boolean
  error: string | null
}

export const useSetup = create<Setup>(() => ({ request: {}, isRunning: false, error: null }))
onProjectSwitch(() => useSetup.setState({ request: recall<CompareRequest>('comparison') ?? {}, error: null }))

export function changeSetup(change: CompareRequest): void {
  const request = { ...useSetup.getState().request, ...change }
  useSetup.setState({ request, error: null })
  remember('comparison', { ...request, cases: undefined })
}

export function setUpComparison(change: CompareRequest = {}): void {
  if (!useSetup.getState().isRunning) changeSetup({ cases: undefined, against: undefined, ...change })
  openPage({ kind: 'compare' })
}

/** On all cases, with the models that Run uses. Where the set-up has something to say first, it stays open. */
export async function compareNow(variant: string): Promise<void> {
  setUpComparison({ variants: [variant], models: currentModels(), tags: undefined })
  const { obstacle, warning } = planComparison(currentProject(), useSetup.getState().request)
  if (!obstacle && !warning) await startAsSetUp()
}

export function compareAgain({ options }: RunRecord): void {
  const { variants, models, cases, tags, repeats, firstTurn, maxRequests, stopEarly, seed }: CompareRequest = options
  setUpComparison({
    against: options.against,
    variants,
    models,
    cases,
    tags,
    repeats,
    firstTurn,
    maxRequests,
    stopEarly,
    seed,
  })
}

export function openComparison(runId: number): void {
  openPage({ kind: 'comparison', id: String(runId) })
}

/** Shows its progress on the set-up page, and then its result. */
export async function startComparison(
  request: CompareRequest,
  start = (): Promise<RunRecord> => callSaved('compare.start', request),
): Promise<void> {
  if (useSetup.getState().isRunning) return
  useSetup.setState({ request, isRunning: true, error: null })
  openPage({ kind: 'compare' })
  const isWatching = (): boolean => currentPage().kind === 'compare'
  try {
    const { id, options } = await start()
    useSetup.setState({ request: { ...request, variants: options.variants.slice(firstVariants(options).length) } })
    if (isWatching()) openComparison(id)
    else toast('The comparison has ended.', { action: { label: 'Show the result', run: () => openComparison(id) } })
  } catch (error) {
    useSetup.setState({ error: messageOf(error) })
    if (!isWatching()) throw error
  } finally {
    useSetup.setState({ isRunning: false })
  }
}

export async function startAsSetUp(): Promise<void> {
  const request = withoutDeletedItems(currentProject(), { models: currentModels(), ...useSetup.getState().request })
  if (!planComparison(currentProject(), request).obstacle) await startComparison(request)
}
