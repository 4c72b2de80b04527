import { caseEdit, editMistake, invert, joinEdits, settingsEdit, toolEdit, type Edit } from '#shared/format/edits'
import { findCase } from '#shared/format/project'
import { own, withValueAt, type Path } from '#shared/json'
import { dismiss, toast, useToasts } from '../ui/toast'
import { currentPage, openPage, type Page } from './navigation'
import { currentProject, onProjectSwitch } from './project'
import { applyAndSave } from './saving'

/** Keystrokes closer together than this are undone as one. */
const BURST_MS = 1000
const MOST_STEPS = 200

interface Step {
  label: string
  edits: Edit[]
  at: number
  /** The toast that offers to undo it. */
  announce?: string
  /** The pages to show after undoing and after redoing it. */
  from: Page
  to: Page
}

interface EditOptions {
  /** The page to show afterwards. */
  open?: Page
  /** Shown in a toast that offers Undo. */
  announce?: string
}

let done: Step[] = []
let undone: Step[] = []
onProjectSwitch(() => ([done, undone] = [[], []]))

/** The one way to change the project: shown at once, saved soon, undone as one step. False where it was refused. */
export function edit(label: string, edits: Edit[], { open, announce }: EditOptions = {}): boolean {
  const mistake = edits.map(editMistake).find(Boolean)
  if (mistake) {
    toast(mistake, { tone: 'danger' })
    return false
  }
  const last = done.at(-1)
  const isBurst = last?.label === label && !open && Date.now() - last.at < BURST_MS
  const joined = isBurst && last.edits.length === 1 ? joinEdits(last.edits, edits) : undefined
  const step = {
    label,
    announce,
    edits: joined ?? edits,
    at: Date.now(),
    from: currentPage(),
    to: open ?? currentPage(),
  }
  done = [...(joined ? done.slice(0, -1) : done.slice(-MOST_STEPS)), step]
  undone = []
  applyAndSave(edits)
  if (open) openPage(open)
  if (announce) toast(announce, { action: { label: 'Undo', run: () => undo(step) } })
  return true
}

export function undo(step = done.at(-1)): void {
  if (!step || !done.includes(step)) return toast('Nothing to undo.')
  done = done.filter((other) => other !== step)
  undone.push(step)
  for (const shown of useToasts.getState()) if (shown.message === step.announce) dismiss(shown)
  applyAndSave(invert(step.edits))
  openPage(step.from)
  toast(`Undone: ${step.label}`)
}

export function redo(): void {
  const step = undone.pop()
  if (!step) return toast('Nothing to redo.')
  done.push({ ...step, at: 0 })
  applyAndSave(step.edits)
  openPage(step.to)
}

/** These three set one value inside an item. Undefined removes its key. */
export function editTool(id: string, path: Path, value: unknown): boolean {
  const project = currentProject()
  const tool = withValueAt(own(project.tools, id) ?? {}, path, value)
  return edit(`Edit ${path[0] ?? 'the tool'}`, [toolEdit(project, id, tool)])
}

export function editCase(id: string, path: Path, value: unknown): boolean {
  const project = currentProject()
  const testCase = withValueAt(findCase(project, id)!.testCase, path, value)
  return edit(`Edit ${path[0] ?? 'the case'}`, [caseEdit(project, id, testCase)])
}

export function editSettings(path: Path, value: unknown): boolean {
  const project = currentProject()
  return edit(`Edit ${path[0] ?? 'the settings'}`, [settingsEdit(project, withValueAt(project.settings, path, value))])
}
