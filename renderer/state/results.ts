import { create } from 'zustand'
import { useShallow } from 'zustand/react/shallow'
import type { CaseResult, ResultChanges } from '#shared/api/runs'
import { defaultsOf, modelIds, type Settings } from '#shared/format/settings'
import { attempt } from '../ui/toast'
import { call, onEvent } from './engine'
import { currentProject, onProjectSwitch, recall, remember, useProject, useProjectStore } from './project'

interface Results {
  /** By model, then by case. */
  byModel: Map<string, Map<string, CaseResult>>
  /** The models that the user picked. Where there are none, the project's default runs. */
  picked: string[]
}

export const useResults = create<Results>(() => ({ byModel: new Map(), picked: [] }))

function applyChanges({ changed, removed }: ResultChanges): void {
  const byModel = new Map(useResults.getState().byModel)
  for (const model of new Set([...changed, ...removed].map((result) => result.model)))
    byModel.set(model, new Map(byModel.get(model)))
  for (const result of changed) byModel.get(result.model)!.set(result.case, result)
  for (const result of removed) byModel.get(result.model)!.delete(result.case)
  useResults.setState({ byModel })
}

onEvent('results', applyChanges)
onProjectSwitch(() => {
  useResults.setState({ byModel: new Map(), picked: recall<string[]>('models') ?? [] })
  if (useProjectStore.getState().dir === null) return
  void attempt(async () => applyChanges({ changed: await call('results.list', {}), removed: [] }))
})

function inUse(picked: string[], settings: Settings): string[] {
  const known = picked.filter((id) => modelIds(settings).includes(id))
  return known.length > 0 ? known : [defaultsOf(settings).model]
}

/** The models that Run uses. There is always at least one. */
export function currentModels(): string[] {
  return inUse(useResults.getState().picked, currentProject().settings)
}

export function useModels(): string[] {
  const settings = useProject((project) => project.settings)
  return useResults(useShallow(({ picked }) => inUse(picked, settings)))
}

export function pickModels(picked: string[]): void {
  useResults.setState({ picked })
  remember('models', picked)
}

export function useCaseResult(id: string, model: string): CaseResult | undefined {
  return useResults(({ byModel }) => byModel.get(model)?.get(id))
}
