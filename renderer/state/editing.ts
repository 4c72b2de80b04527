import { caseEdit, editMistake, invert, joinEdits, settingsEdit, type Edit } from '#shared/format/edits'
import { findCase, type Project } from '#shared/format/project'
import { own, withValueAt, type Path } from '#shared/json'
import { detectMoves } from '#shared/refactor/detect'
import { replayEdits } from '#shared/refactor/merge'
import { renamesOnly } from '#shared/refactor/parameters'
import { changeTool } from '#shared/refactor/refactor'
import { listNames } from '#shared/text'
import { dismiss, toast, useToasts } from '../ui/toast'
import { currentPage, openPage, type Page } from './navigation'
import { currentProject, onProjectSwitch } from './project'
import { applyAndSave } from './saving'

/** Keystrokes closer together than this are undone as one. */
const BURST_MS = 1000
const MOST_STEPS = 200

interface Step {
  label: string
  /** As they were last made: an undone step holds the edits that undid it. */
  edits: Edit[]
  /** The project right after them. */
  project: Project
  at: number
  /** The action of the toast that offers to undo it. */
  offer?: { label: string; run: () => void }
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
onProjectSwitch(() => {
  ;[done, undone] = [[], []]
  for (const shown of useToasts.getState()) if (shown.action) dismiss(shown)
})

/** The one way to change the project: shown at once, saved soon, undone as one step. False where it was refused. */
export function edit(label: string, edits: Edit[], { open, announce }: EditOptions = {}): boolean {
  const mistake = edits.map(editMistake).find(Boolean)
  if (mistake) {
    toast(mistake, { tone: 'danger' })
    return false
  }
  const last = done.at(-1)
  const isBurst = last?.label === label && !open && !announce && !last.offer && Date.now() - last.at < BURST_MS
  const joined = isBurst && last.edits.length === 1 ? joinEdits(last.edits, edits) : undefined
  const pages = { from: currentPage(), to: open ?? currentPage() }
  applyAndSave(edits)
  const offer = announce ? { label: 'Undo', run: () => undo(step) } : undefined
  const step: Step = { label, offer, edits: joined ?? edits, project: currentProject(), at: Date.now(), ...pages }
  done = [...(joined ? done.slice(0, -1) : done.slice(-MOST_STEPS)), step]
  undone = []
  if (open) openPage(open)
  if (announce) toast(announce, { action: offer })
  return true
}

/** Takes back a step's edits and nothing that was changed since. Where that cannot be done, the step is dropped. */
function reverse(step: Step, verb: string): Step | undefined {
  const { edits, conflicts } = replayEdits(step.project, currentProject(), invert(step.edits))
  if (conflicts.length > 0) {
    toast(`Cannot ${verb} “${step.label}”: ${listNames(conflicts)} changed since, and that would be lost.`, {
      tone: 'warning',
    })
    return undefined
  }
  applyAndSave(edits)
  return { ...step, edits, project: currentProject(), at: 0 }
}

export function undo(step = done.at(-1)): void {
  if (!step || !done.includes(step)) return toast('Nothing to undo.')
  done = done.filter((other) => other !== step)
  for (const shown of useToasts.getState()) if (step.offer && shown.action === step.offer) dismiss(shown)
  const reversed = reverse(step, 'undo')
  if (!reversed) return
  undone.push(reversed)
  openPage(step.from)
  toast(`Undone: ${step.label}`)
}

export function redo(): void {
  const step = undone.pop()
  if (!step) return toast('Nothing to redo.')
  const reversed = reverse(step, 'redo')
  if (!reversed) return
  done.push(reversed)
  openPage(step.to)
}

/** These three set one value inside an item. Undefined removes its key. */
export function editTool(id: string, path: Path, value: unknown): boolean {
  const project = currentProject()
  const before = own(project.tools, id) ?? {}
  const after = withValueAt(before, path, value)
  // A parameter that is cut from a schema's text may be pasted back, so its cases keep it.
  const moves = renamesOnly(detectMoves(before.parameters, after.parameters))
  return edit(`Edit ${path[0] ?? 'the tool'}`, changeTool(project, id, after, moves))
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
