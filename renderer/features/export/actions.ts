import { FILE_STATES, isInTheWay, type ExportOptions } from '#shared/api/export'
import type { ExportFormat } from '#shared/api/export-formats'
import { count } from '#shared/text'
import { choosePath } from '../../state/app'
import { currentPage, firstPage, openPage } from '../../state/navigation'
import { useProjectStore } from '../../state/project'
import { callSaved } from '../../state/saving'
import { ask } from '../../ui/ask'
import { toast } from '../../ui/toast'
import { chooseExport, useExportSettings } from './settings'

const MOST_FILES_NAMED = 6

export function openExport(): void {
  chooseExport({ scope: 'project' })
  openPage({ ...(currentPage().kind === 'tool' ? currentPage() : firstPage()), tab: 'export' })
}

/** Null where the user cancels. */
export async function chooseFolder(format: ExportFormat): Promise<string | null> {
  const { folders } = useExportSettings.getState()
  const defaultPath = folders[format] ?? `${useProjectStore.getState().dir}/exported`
  const out = await choosePath({ mode: 'folder', title: 'Export into a folder', defaultPath })
  if (out) chooseExport({ folders: { ...folders, [format]: out } })
  return out
}

export async function saveExport(options: ExportOptions): Promise<void> {
  const out = useExportSettings.getState().folders[options.format] ?? (await chooseFolder(options.format))
  if (!out) return
  const { isSaved, dir, files } = await callSaved('export.save', { options, out })
  if (!isSaved) {
    const inTheWay = files.filter(isInTheWay).map(({ path, state }) => `\`${path}\` ${FILE_STATES[state]}.`)
    const unnamed = inTheWay.length - MOST_FILES_NAMED
    const choice = await ask({
      title: `Overwrite ${count(inTheWay.length, 'file')}?`,
      message: [
        ...inTheWay.slice(0, MOST_FILES_NAMED),
        ...(unnamed > 0 ? [`There are ${unnamed} more.`] : []),
        'Nothing has been saved yet. Overwriting cannot be undone.',
      ].join(' '),
      choices: [{ value: 'overwrite', label: 'Overwrite', variant: 'danger' }],
    })
    if (!choice) return
    await callSaved('export.save', { options, out, force: true })
  }
  toast(`Exported to \`${dir}\`.`, { tone: 'success' })
}
