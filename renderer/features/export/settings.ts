import { create } from 'zustand'
import type { ExportOptions } from '#shared/api/export'
import { switchesOf, type ExportFormat } from '#shared/api/export-formats'
import type { Project } from '#shared/format/project'
import { own } from '#shared/json'
import { onProjectSwitch, recall, remember } from '../../state/project'

/** What the user chose last in this project. */
export interface ExportSettings extends Omit<ExportOptions, 'tools'> {
  scope: 'tool' | 'project'
  folders: Partial<Record<ExportFormat, string>>
}

const INITIAL: ExportSettings = { format: 'ts', scope: 'project', folders: {} }

export const useExportSettings = create<ExportSettings>(() => INITIAL)
onProjectSwitch(() => useExportSettings.setState({ ...INITIAL, ...recall<ExportSettings>('export') }, true))

export function chooseExport(choices: Partial<ExportSettings>): void {
  useExportSettings.setState(choices)
  remember('export', useExportSettings.getState())
}

/** Leaves out the choices that this format has no use for, and a variant or model that is gone. */
export function toOptions(settings: ExportSettings, project: Project, tool: string): ExportOptions {
  const { format, scope, variant = '', model = '' } = settings
  return {
    format,
    tools: scope === 'tool' ? [tool] : undefined,
    variant: own(project.variants, variant) && variant,
    model: own(project.settings.models, model) && model,
    ...Object.fromEntries(switchesOf(format).map((name) => [name, settings[name]])),
  }
}
