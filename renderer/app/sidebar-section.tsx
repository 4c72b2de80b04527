import './sidebar-section.css'
import { ChevronRight } from 'lucide-react'
import { createContext, use, useEffect, useState, type KeyboardEvent, type ReactElement, type ReactNode } from 'react'
import { formatNumber } from '#shared/text'
import { isSamePage, openPage, useNavigation, type Page } from '../state/navigation'
import { useLatest } from '../ui/latest'
import { showContextMenu, type MenuItems } from '../ui/menu'
import { useVirtualList } from '../ui/virtual-list'

const ROW_HEIGHT = 26

/** Tab stops at one row of a list, and the arrow keys reach the others. */
const IsTabStop = createContext(true)

interface SectionProps<T> {
  title: string
  /** Small icon buttons beside the title. */
  actions?: ReactNode
  items: readonly T[]
  /** The figure beside the title, where it is not the number of items. */
  total?: number
  /** Returns a `SidebarRow`. Only the rows in view are drawn. */
  renderRow: (item: T) => ReactNode
  /** The page that an item opens, so that the open one is kept in view. */
  pageOf: (item: T) => Page | undefined
  empty: string
  /** For a list that grows by itself, and must not crowd out the others. */
  isShort?: boolean
}

export function SidebarSection<T>({
  title,
  actions,
  items,
  total = items.length,
  renderRow,
  pageOf,
  empty,
  isShort,
}: SectionProps<T>): ReactElement {
  const [isOpen, setOpen] = useState(true)
  const [list, scroller] = useVirtualList(isOpen ? items.length : 0, ROW_HEIGHT)
  const page = useNavigation((state) => state.page)
  const findCurrent = useLatest(() => items.findIndex((item) => isSamePage(pageOf(item) ?? { kind: '' }, page)))
  useEffect(() => {
    const current = findCurrent.current()
    // Scrolling forces a layout, so a row that is in view is left alone.
    const { startIndex = 0, endIndex = 0 } = list.range ?? {}
    if (current >= 0 && (current <= startIndex || current >= endIndex)) list.scrollToIndex(current)
  }, [page, list, findCurrent])
  const drawn = list.getVirtualItems()
  const rows = drawn.filter(({ index }) => pageOf(items[index]!))
  const tabStop = (rows.find(({ index }) => isSamePage(pageOf(items[index]!)!, page)) ?? rows[0])?.index

  return (
    <section className="sidebar-section" aria-label={title}>
      <div className="sidebar-head">
        <button
          type="button"
          className="disclosure eyebrow grow"
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
        >
          <ChevronRight aria-hidden />
          {title}
          {total > 0 && <span>{formatNumber(total)}</span>}
        </button>
        {actions}
      </div>
      <div ref={scroller} className="sidebar-list" data-short={isShort || undefined} onKeyDown={moveFocus}>
        {isOpen && items.length === 0 && <p className="muted small">{empty}</p>}
        <div className="virtual-rows" style={{ height: list.getTotalSize() }}>
          {drawn.map(({ index, start }) => (
            <div key={index} style={{ top: start }}>
              <IsTabStop value={index === tabStop}>{renderRow(items[index]!)}</IsTabStop>
            </div>
          ))}
        </div>
      </div>
    </section>
  )
}

function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key]
  const rows = [...event.currentTarget.querySelectorAll<HTMLElement>('.sidebar-row')]
  const index = rows.indexOf(event.target as HTMLElement)
  if (!step || index < 0) return
  event.preventDefault()
  rows[index + step]?.focus()
  rows[index + step]?.click()
}

interface RowProps {
  /** With no ID, the row stands for every page of its kind. */
  page: Page
  icon: ReactNode
  label: string
  /** Dim text or a badge at the right. */
  detail?: ReactNode
  /** Icons at the very end, which are never cut off. */
  mark?: ReactNode
  menu?: MenuItems
}

export function SidebarRow({ page, icon, label, detail, mark, menu }: RowProps): ReactElement {
  const isCurrent = useNavigation((state) => isSamePage({ ...state.page, id: page.id && state.page.id }, page))
  return (
    <button
      type="button"
      className="sidebar-row"
      aria-current={isCurrent ? 'page' : undefined}
      title={label}
      tabIndex={use(IsTabStop) ? 0 : -1}
      onClick={() => openPage(page)}
      onContextMenu={menu && ((event) => void showContextMenu(event, menu))}
    >
      {icon}
      <span className="sidebar-label ellipsis" data-kind={page.kind}>
        <span dir="ltr">{label}</span>
      </span>
      {detail && <span className="muted small ellipsis">{detail}</span>}
      {mark}
    </button>
  )
}
