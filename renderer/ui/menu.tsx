import './overlays.css'
import { Check, Ellipsis, type LucideIcon } from 'lucide-react'
import { ContextMenu as Context, DropdownMenu as Dropdown, Popover as RadixPopover } from 'radix-ui'
import type { ReactElement, ReactNode } from 'react'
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

function Items({ items, parts }: { items: MenuItems; parts: typeof Context | typeof Dropdown }): ReactNode {
  return items().map((item, index) => {
    if (item === 'separator') return <parts.Separator key={index} className="menu-separator" />
    const { label, isChecked, icon: Icon = isChecked ? Check : undefined, shortcut, isDisabled, isDanger, run } = item
    const Item = isChecked === undefined ? parts.Item : parts.CheckboxItem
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
      <Dropdown.Portal>
        <Dropdown.Content className="floating menu" align={align} sideOffset={4} collisionPadding={8}>
          <Items items={items} parts={Dropdown} />
        </Dropdown.Content>
      </Dropdown.Portal>
    </Dropdown.Root>
  )
}

export function ContextMenu({ items, children }: { items: MenuItems; children: ReactElement }): ReactElement {
  return (
    <Context.Root modal={false}>
      <Context.Trigger asChild>{children}</Context.Trigger>
      <Context.Portal>
        <Context.Content className="floating menu" collisionPadding={8}>
          <Items items={items} parts={Context} />
        </Context.Content>
      </Context.Portal>
    </Context.Root>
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
