import './overlays.css'
import { Check, Ellipsis, type LucideIcon } from 'lucide-react'
import { DropdownMenu as Dropdown, Popover as RadixPopover } from 'radix-ui'
import type { MouseEvent, ReactElement, ReactNode } from 'react'
import { showDialog } from './ask'
import { IconButton } from './button'
import { Shortcut } from './text'
import { attempt } from './toast'

export interface MenuAction {
  label: string
  icon?: LucideIcon
  shortcut?: string
  isChecked?: boolean
  isDisabled?: boolean
  isDanger?: boolean
  run: () => unknown
}

/** A function, so that nothing is built until the menu opens. */
export type MenuItems = () => (MenuAction | 'separator')[]

function Items({ items }: { items: MenuItems }): ReactNode {
  return items().map((item, index) => {
    if (item === 'separator') return <Dropdown.Separator key={index} className="menu-separator" />
    const { label, isChecked, icon: Icon = isChecked ? Check : undefined, shortcut, isDisabled, isDanger, run } = item
    const Item = isChecked === undefined ? Dropdown.Item : Dropdown.CheckboxItem
    return (
      <Item
        key={index}
        className="menu-item"
        checked={isChecked}
        data-danger={isDanger || undefined}
        disabled={isDisabled}
        onSelect={() => void attempt(run)}
      >
        {Icon ? <Icon aria-hidden /> : <span className="menu-gap" />}
        <span className="grow ellipsis">{label}</span>
        {shortcut && <Shortcut keys={shortcut} />}
      </Item>
    )
  })
}

/** Opens from `children`, a button. With none it is the usual three dots. */
export function Menu({
  items,
  align = 'end',
  children,
}: {
  items: MenuItems
  align?: 'start' | 'end'
  children?: ReactElement
}): ReactElement {
  return (
    <Dropdown.Root modal={false}>
      <Dropdown.Trigger asChild>{children ?? <IconButton icon={Ellipsis} label="More actions" />}</Dropdown.Trigger>
      <Content items={items} align={align} />
    </Dropdown.Root>
  )
}

/** Opens a menu at the pointer. Made only then, since a menu for each row of a list slows its scrolling. */
export function showContextMenu(event: MouseEvent<HTMLElement>, items: MenuItems): Promise<void> {
  event.preventDefault()
  const { clientX: left, clientY: top, currentTarget: opener } = event
  const returnFocus = (closing: Event): void => {
    closing.preventDefault()
    if (document.activeElement === document.body) opener.focus()
  }
  return showDialog((close) => (
    <Dropdown.Root open modal={false} onOpenChange={() => close()}>
      <Dropdown.Trigger aria-label="Actions" tabIndex={-1} style={{ position: 'fixed', left, top }} />
      <Content items={items} align="start" onCloseAutoFocus={returnFocus} />
    </Dropdown.Root>
  ))
}

function Content({ items, ...rest }: { items: MenuItems } & Dropdown.DropdownMenuContentProps): ReactElement {
  return (
    <Dropdown.Portal>
      <Dropdown.Content className="floating menu" sideOffset={4} collisionPadding={8} {...rest}>
        <Items items={items} />
      </Dropdown.Content>
    </Dropdown.Portal>
  )
}

export function Popover(props: {
  label: string
  trigger: ReactElement
  align?: 'start' | 'end'
  children: ReactNode
}): ReactElement {
  return (
    <RadixPopover.Root>
      <RadixPopover.Trigger asChild>{props.trigger}</RadixPopover.Trigger>
      <RadixPopover.Portal>
        <RadixPopover.Content
          className="floating popover stack"
          aria-label={props.label}
          align={props.align ?? 'end'}
          sideOffset={4}
          collisionPadding={8}
        >
          {props.children}
        </RadixPopover.Content>
      </RadixPopover.Portal>
    </RadixPopover.Root>
  )
}
