import { create } from 'zustand'
import type { ApplyRequest } from '#shared/api/apply'
import type { Project } from '#shared/format/project'
import type { Variant } from '#shared/format/variant'
import { followSince } from '#shared/variants/adopt'
import { currentProject, onProjectSwitch } from './project'

/** What the dialog is open for. `name` is the variant's. */
export const useApplying = create<{ request?: ApplyRequest; name?: string }>(() => ({}))
onProjectSwitch(() => useApplying.setState({}, true))

/** A wording as a comparison tried it, with the project of that time. */
export interface Measured {
  project: Project
  variant: Variant
}

export function applyToSource(request: ApplyRequest = {}, name?: string): void {
  useApplying.setState({ request, name })
}

export function applyVariantToSource(name: string, measured?: Measured): void {
  applyToSource({ variant: measured ? followSince(measured.project, currentProject(), measured.variant) : name }, name)
}
