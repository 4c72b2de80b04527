import { create } from 'zustand'
import type { Problem } from '#shared/errors'
import type { FixTarget } from '#shared/judge/verdict'
import { currentProject, onProjectSwitch, recall, remember } from './project'

/** What the middle of the window shows. `kind` names one of the features' `pages`. */
export interface Page {
  kind: string
  id?: string
  tab?: string
}

interface Navigation {
  page: Page
  back: Page[]
  forward: Page[]
  /** The ID of the side panel that shows. */
  panel: string
}

const PROJECT_PAGE: Page = { kind: 'project' }
const REVEAL_FRAMES = 60

export const useNavigation = create<Navigation>(() => ({ page: PROJECT_PAGE, back: [], forward: [], panel: 'results' }))

export function firstPage(): Page {
  const [id] = Object.keys(currentProject().tools)
  return id === undefined ? PROJECT_PAGE : { kind: 'tool', id }
}

onProjectSwitch(() =>
  useNavigation.setState({ page: recall<Page>('page') ?? firstPage(), back: [], forward: [], panel: 'results' }),
)
useNavigation.subscribe(({ page }, previous) => page === previous.page || remember('page', page))

export function currentPage(): Page {
  return useNavigation.getState().page
}

export function isSamePage(left: Page, right: Page): boolean {
  return left.kind === right.kind && left.id === right.id
}

/** `reveal` lists `data-reveal` values: the first that the page has is scrolled to and focused. */
export function openPage(page: Page, ...reveal: string[]): void {
  useNavigation.setState(({ page: previous, back }) =>
    isSamePage(page, previous) ? { page } : { page, back: [...back.slice(-50), previous], forward: [] },
  )
  if (reveal.length > 0) revealSoon(reveal, REVEAL_FRAMES)
}

export function goBack(): void {
  const { page, back, forward } = useNavigation.getState()
  if (back.length > 0)
    useNavigation.setState({ page: back.at(-1), back: back.slice(0, -1), forward: [page, ...forward] })
}

export function goForward(): void {
  const { page, back, forward } = useNavigation.getState()
  if (forward.length > 0) useNavigation.setState({ page: forward[0], back: [...back, page], forward: forward.slice(1) })
}

export function showPanel(panel: string, ...reveal: string[]): void {
  useNavigation.setState({ panel })
  if (reveal.length > 0) revealSoon(reveal, REVEAL_FRAMES)
}

export function openProblem({ file, line }: Problem): void {
  openPage({ kind: 'file', id: file, tab: String(line) })
}

/** Jumps to the text that a finding says to change. */
export function openFix(fix: FixTarget, model?: string): void {
  switch (fix.kind) {
    case 'description':
      return openPage({ kind: 'tool', id: fix.tool }, 'description')
    case 'body':
      return openPage({ kind: 'tool', id: fix.tool, tab: 'body' }, 'body')
    case 'parameter': {
      const keys = fix.path.filter((key) => typeof key === 'string')
      const nearestFirst = keys.map((_, index) => `parameter:${keys.slice(0, keys.length - index).join('.')}`)
      return openPage({ kind: 'tool', id: fix.tool }, ...nearestFirst, 'parameters')
    }
    case 'system':
      return openPage(PROJECT_PAGE, 'system')
    case 'model':
      return openPage({ kind: 'models', id: model })
  }
}

function revealSoon(keys: string[], framesLeft: number): void {
  requestAnimationFrame(() => {
    const target = keys.map((key) => document.querySelector(`[data-reveal="${CSS.escape(key)}"]`)).find(Boolean)
    if (!target) return framesLeft > 0 && revealSoon(keys, framesLeft - 1)
    target.scrollIntoView({ block: 'nearest' })
    const field =
      target.querySelector<HTMLElement>('textarea:not(.original-in-monaco-diff-editor *)') ??
      target.querySelector<HTMLElement>('input, button')
    field?.focus()
    return target.animate([{ backgroundColor: 'var(--accent-soft)' }, {}], { duration: 1400, easing: 'ease-in' })
  })
}
