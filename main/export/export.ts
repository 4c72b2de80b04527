import type { ExportOptions } from '#shared/api/export'
import type { Project } from '#shared/format/project'
import { nameClash, select } from './selection'
import { targetOf } from './targets'
import type { Bundle, Destination, ExportFile } from './types'

export interface Source {
  dir: string
  project: Project
}

/** Whether a format is one JSON file, and not code. */
export function isDefinitionFormat(format: string): boolean {
  return targetOf(format).entry.endsWith('.json')
}

/** All the files of an export. None of the project's code runs for it. */
export function buildExport(source: Source, options: ExportOptions, destination?: Destination): Bundle {
  const { build } = targetOf(options.format)
  const selection = select(source, options, destination)
  const bundle = build(selection)
  const clash = nameClash(selection)
  return clash ? { ...bundle, notes: [clash, ...bundle.notes] } : bundle
}

export async function finalText({ text, finish }: ExportFile): Promise<string> {
  return finish?.(text) ?? text
}
