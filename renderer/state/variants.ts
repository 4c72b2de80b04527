import { variantEdit } from '#shared/format/edits'
import { fileIdProblem } from '#shared/format/ids'
import { takenIds } from '#shared/format/project'
import { BASE_VARIANT, type Variant } from '#shared/format/variant'
import { own } from '#shared/json'
import { uniqueName } from '#shared/names'
import { adopt } from '#shared/variants/adopt'
import { edit } from './editing'
import { currentPage, firstPage, isSamePage, openPage, type Page } from './navigation'
import { currentProject } from './project'
import { askText } from '../ui/ask'
import { toast } from '../ui/toast'

/** `tool` is the one whose wording shows. */
export function variantPage(name: string, tool?: string): Page {
  return { kind: 'variant', id: name, tab: tool }
}

export function openVariant(name: string, tool?: string): void {
  openPage(variantPage(name, tool))
}

function takenNames(): string[] {
  return [BASE_VARIANT, ...takenIds(currentProject(), 'variants')]
}

function askName(title: string, action: string, initial: string, ownName?: string): Promise<string | null> {
  const others = takenNames().filter((name) => name !== ownName)
  const check = (name: string): string | undefined =>
    uniqueName(name, others) === name ? fileIdProblem(name) : 'That name is taken.'
  const hint = 'Name the idea that it tries, such as `explicit` or `with-examples`.'
  return askText({ title, label: 'Name', action, initial, hint, check })
}

export async function newVariant(tool?: string): Promise<void> {
  const title = tool === undefined ? 'New variant' : `Try another wording of ${tool}`
  const name = await askName(title, 'Create', uniqueName('reworded', takenNames()))
  if (name === null) return
  const open = variantPage(name, tool)
  edit(`Create ${name}`, [variantEdit(currentProject(), name, {})], { open })
  openPage(open, 'description')
}

export function editVariant(name: string, change: (variant: Variant) => Variant): void {
  const project = currentProject()
  edit(`Edit ${name}`, [variantEdit(project, name, change(own(project.variants, name) ?? {}))])
}

export async function askToRenameVariant(name: string): Promise<void> {
  const newName = await askName(`Rename ${name}`, 'Rename', name, name)
  if (newName === null || newName === name) return
  const project = currentProject()
  const edits = [variantEdit(project, newName, project.variants[name]!, name), variantEdit(project, name, null)]
  edit(`Rename ${name}`, edits, { open: variantPage(newName) })
}

export function duplicateVariant(name: string): void {
  const project = currentProject()
  const copy = uniqueName(name, takenNames())
  edit(`Duplicate ${name}`, [variantEdit(project, copy, project.variants[name]!, name)], { open: variantPage(copy) })
}

export function deleteVariant(name: string): void {
  const open = isSamePage(currentPage(), variantPage(name)) ? firstPage() : undefined
  edit(`Delete ${name}`, [variantEdit(currentProject(), name, null)], { open, announce: `Deleted \`${name}\`.` })
}

/** `variant` is the wording to adopt, where that is not the project's present one of this name. */
export function adoptVariant(name: string, variant: Variant = own(currentProject().variants, name) ?? {}): void {
  const { edits, leftovers } = adopt(currentProject(), name, variant)
  if (edits.length === 0) return toast(['There is nothing to adopt.', ...leftovers].join(' '))
  const [tool] = Object.keys(variant.tools ?? {})
  const open = tool === undefined ? { kind: 'project' } : { kind: 'tool', id: tool }
  const announce = [`Adopted \`${name}\`${leftovers.length > 0 ? ' in part' : ''}.`, ...leftovers].join(' ')
  edit(`Adopt ${name}`, edits, { open, announce })
}
