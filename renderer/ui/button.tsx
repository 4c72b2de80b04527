import './button.css'
import { LoaderCircle, Plus, type LucideIcon } from 'lucide-react'
import type { ComponentProps, MouseEvent, ReactElement } from 'react'
import { focusAdded } from './focus'
import { attempt } from './toast'

export type ButtonVariant = 'default' | 'primary' | 'ghost' | 'danger' | 'link'

export interface ButtonProps extends Omit<ComponentProps<'button'>, 'onClick'> {
  variant?: ButtonVariant
  isSmall?: boolean
  icon?: LucideIcon
  /** Shows a spinner in place of the icon. */
  isPending?: boolean
  /** What it throws, or rejects with, is shown in a toast. */
  onClick?: (event: MouseEvent<HTMLButtonElement>) => unknown
}

export function Button(props: ButtonProps): ReactElement {
  const { variant = 'default', isSmall, icon: Icon, isPending, className = '', children, onClick, ...rest } = props
  return (
    <button
      type="button"
      className={`button ${className}`}
      aria-busy={isPending}
      data-variant={variant}
      data-small={isSmall || undefined}
      onClick={(event) => void attempt(() => onClick?.(event))}
      {...rest}
    >
      {isPending ? <LoaderCircle className="spin" aria-hidden /> : Icon && <Icon aria-hidden />}
      {children}
    </button>
  )
}

export function IconButton({
  label,
  className = '',
  ...rest
}: ButtonProps & { icon: LucideIcon; label: string }): ReactElement {
  return <Button variant="ghost" className={`icon-button ${className}`} aria-label={label} title={label} {...rest} />
}

/** Adds a row to a form, and puts the focus in it. */
export function AddButton({
  onClick,
  ...rest
}: Omit<ButtonProps, 'onClick'> & { onClick: () => unknown }): ReactElement {
  return <Button isSmall variant="ghost" icon={Plus} onClick={() => focusAdded(onClick)} {...rest} />
}
