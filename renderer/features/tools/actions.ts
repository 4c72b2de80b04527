import { Copy, FileCode, MessageSquarePlus, PencilLine, Trash2 } from 'lucide-react'
import { toolEdit } from '#shared/format/edits'
import { fileIdProblem } from '#shared/format/ids'
import { casesExpecting, takenIds } from '#shared/format/project'
import { copyTool, deleteTool, renameTool } from '#shared/refactor/refactor'
import { NO_PARAMETERS } from '#shared/format/tool'
import { uniqueName } from '#shared/names'
import { count } from '#shared/text'
import { edit } from '../../state/editing'
import { currentPage, isSamePage, openPage } from '../../state/navigation'
import { currentProject } from '../../state/project'
import { ask, askText } from '../../ui/ask'
import type { MenuItems } from '../../ui/menu'
import { newCase } from '../cases/actions'

function askName(title: string, action: string, initial: string, hint: string, own?: string): Promise<string | null> {
  const others = takenIds(currentProject(), 'tools').filter((id) => id !== own)
  const check = (id: string): string | undefined =>
    uniqueName(id, others) === id ? fileIdProblem(id) : 'Another tool has that name.'
  return askText({ title, label: 'Name', action, initial, hint, check })
}

export async function newTool(): Promise<void> {
  const initial = uniqueName('new_tool', takenIds(currentProject(), 'tools'), '_')
  const id = await askName('New tool', 'Create', initial, 'A verb and its object work best, as in `get_weather`.')
  if (id === null) return
  edit(`Create ${id}`, [toolEdit(currentProject(), id, { name: id, description: '', parameters: NO_PARAMETERS })], {
    open: { kind: 'tool', id },
  })
  openPage({ kind: 'tool', id }, 'description')
}

export async function askToRenameTool(id: string): Promise<void> {
  const newId = await askName(
    `Rename ${id}`,
    'Rename',
    id,
    'Its files, and the cases and variants that name it, follow.',
    id,
  )
  if (newId !== null && newId !== id)
    edit(`Rename ${id}`, renameTool(currentProject(), id, newId), { open: { kind: 'tool', id: newId } })
}

function duplicateTool(id: string): void {
  const newId = uniqueName(`${id}_copy`, takenIds(currentProject(), 'tools'), '_')
  edit(`Duplicate ${id}`, copyTool(currentProject(), id, newId), { open: { kind: 'tool', id: newId } })
}

export async function removeTool(id: string): Promise<void> {
  const cases = count(casesExpecting(currentProject(), id).length, 'case')
  const message = `The tool is expected in ${cases}, which cannot run without it and will be deleted too. You can undo this.`
  const choices = [{ value: 'delete', label: `Delete the tool and ${cases}`, variant: 'danger' as const }]
  if (casesExpecting(currentProject(), id).length > 0 && !(await ask({ title: `Delete ${id}?`, message, choices })))
    return
  const next = Object.keys(currentProject().tools).find((other) => other !== id)
  const page = next === undefined ? { kind: 'project' } : { kind: 'tool', id: next }
  const open = isSamePage(currentPage(), { kind: 'tool', id }) ? page : undefined
  edit(`Delete ${id}`, deleteTool(currentProject(), id), { open, announce: `Deleted \`${id}\`.` })
}

export function toolMenu(id: string): MenuItems {
  return () => [
    { label: 'New case for this tool', icon: MessageSquarePlus, run: () => newCase(id) },
    'separator',
    { label: 'Rename…', icon: PencilLine, shortcut: 'F2', run: () => askToRenameTool(id) },
    { label: 'Duplicate', icon: Copy, run: () => duplicateTool(id) },
    { label: 'Edit as YAML', icon: FileCode, run: () => openPage({ kind: 'file', id: `tools/${id}.yaml` }) },
    'separator',
    { label: 'Delete', icon: Trash2, isDanger: true, run: () => removeTool(id) },
  ]
}
