import { resolve } from 'node:path'
import type { ExportOptions, ExportPreview } from '#shared/api/export'
import { buildExport, finalText, type Source } from './export'
import { buildInto } from './folder'
import type { ExportFile } from './types'

export async function previewExport(
  source: Source,
  options: ExportOptions,
  wanted: { path?: string; tool?: string; out?: string },
): Promise<ExportPreview> {
  const { files, ...summary } =
    wanted.out === undefined
      ? buildExport(source, options)
      : buildInto(source, options, resolve(source.dir, wanted.out)).bundle
  const fileAt = (path?: string): ExportFile | undefined => files.find((file) => file.path === path)
  const shown = fileAt(wanted.path) ?? fileAt(summary.tools.find(({ id }) => id === wanted.tool)?.file) ?? files[0]!
  return { ...summary, paths: files.map(({ path }) => path), shown: { path: shown.path, text: await finalText(shown) } }
}
