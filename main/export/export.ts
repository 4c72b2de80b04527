import type { ExportOptions, ExportPreview } from '#shared/api/export'
import type { Project } from '#shared/format/project'
import { definitionsBundle, isDefinitionFormat } from './definitions'
import { pythonBundle } from './python/bundle'
import { nameClash, select } from './selection'
import type { Bundle, ExportFile } from './types'
import { typescriptBundle } from './typescript/bundle'
import { formatTypeScript } from './typescript/syntax'

export interface Source {
  dir: string
  project: Project
}

/** All the files of an export. None of the project's code runs for it. */
export function buildExport(source: Source, options: ExportOptions): Bundle {
  const selection = select(source, options)
  const { format } = options
  const bundle = isDefinitionFormat(format)
    ? definitionsBundle(selection, format)
    : format === 'python'
      ? pythonBundle(selection)
      : typescriptBundle(selection)
  const clash = nameClash(selection)
  return clash ? { ...bundle, notes: [clash, ...bundle.notes] } : bundle
}

export async function finalText({ text, needsFormatting }: ExportFile): Promise<string> {
  return needsFormatting ? formatTypeScript(text) : text
}

export async function previewExport(
  source: Source,
  options: ExportOptions,
  wanted: { path?: string; tool?: string },
): Promise<ExportPreview> {
  const { files, ...summary } = buildExport(source, options)
  const fileAt = (path?: string): ExportFile | undefined => files.find((file) => file.path === path)
  const shown = fileAt(wanted.path) ?? fileAt(summary.tools.find(({ id }) => id === wanted.tool)?.file) ?? files[0]!
  return { ...summary, paths: files.map(({ path }) => path), shown: { path: shown.path, text: await finalText(shown) } }
}
