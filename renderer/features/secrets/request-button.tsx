import { LoaderCircle, type LucideIcon } from 'lucide-react'
import type { ReactElement } from 'react'
import { Button } from '../../ui/button'
import type { Request } from './request'

interface RequestButtonProps {
  request: Request<unknown>
  icon: LucideIcon
  disabled?: boolean
  children: string
}

export function RequestButton({
  request: { isPending, send },
  icon,
  disabled,
  children,
}: RequestButtonProps): ReactElement {
  return (
    <Button
      icon={isPending ? undefined : icon}
      disabled={disabled}
      aria-busy={isPending}
      onClick={({ currentTarget }) => isPending || send(currentTarget)}
    >
      {isPending && <LoaderCircle className="spin" aria-hidden />}
      {children}
    </Button>
  )
}
