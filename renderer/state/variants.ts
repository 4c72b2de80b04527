import { variantEdit } from '#shared/format/edits'
import { fileIdProblem } from '#shared/format/ids'
import { takenIds, type Project } from '#shared/format/project'
import { BASE_VARIANT, type Variant } from '#shared/format/variant'
import { own } from '#shared/json'
import { uniqueName } from '#shared/names'
import { adoptMeasured } from '#shared/variants/adopt'
import { edit } from './editing'
import { currentPage, firstPage, isSamePage, openPage, type Page } from './navigation'
import { currentProject } from './project'
import { ask, askText } from '../ui/ask'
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
  if (name !== null) startVariant(tool, name)
}

export function startVariant(tool: string | undefined, name = uniqueName('reworded', takenNames())): void {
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

/** `measured` is the project as a comparison ran it, and `variant` the wording that it tried. */
export async function adoptVariant(
  name: string,
  measured: Project = currentProject(),
  variant: Variant = own(measured.variants, name) ?? {},
  doubts: string[] = [],
): Promise<void> {
  const plan = (): ReturnType<typeof adoptMeasured> => adoptMeasured(measured, currentProject(), name, variant)
  const { replaced } = plan()
  const loss = replaced.map((text) => `Adopting overwrites ${text}, which changed after this wording was measured.`)
  const choice = {
    value: 'adopt',
    label: loss.length > 0 ? 'Overwrite and adopt' : 'Adopt',
    variant: loss.length > 0 ? 'danger' : 'primary',
  } as const
  const message = [...doubts, ...loss].join('\n')
  if (message && !(await ask({ title: `Adopt ${name}?`, message, choices: [choice] }))) return
  const { edits, leftovers } = plan()
  if (edits.length === 0) return toast(['There is nothing to adopt.', ...leftovers].join(' '))
  const tool = edits.find((each) => each.kind === 'tool')?.id
  const settings =
    variant.instructions && variant.system === undefined ? { kind: 'models', tab: 'mcp' } : { kind: 'project' }
  const open = tool === undefined ? settings : { kind: 'tool', id: tool }
  const announce = [`Adopted \`${name}\`${leftovers.length > 0 ? ' in part' : ''}.`, ...leftovers].join(' ')
  edit(`Adopt ${name}`, edits, { open, announce })
}
