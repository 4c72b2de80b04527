import { FileDiff } from 'lucide-react'
import type { ReactNode } from 'react'
import { applyToSource, applyVariantToSource, type Measured } from '../state/apply'
import { useProject } from '../state/project'
import { Button, type ButtonProps } from '../ui/button'

interface ApplyButtonProps extends ButtonProps {
  /** A variant's name. With none, the edits made here are applied. */
  wording?: string
  measured?: Measured
  tool?: string
}

/** Shown only where there is a source to write to. */
export function ApplyButton({ wording, measured, tool, ...rest }: ApplyButtonProps): ReactNode {
  const isLinked = useProject(({ links }) => links !== undefined)
  const open = (): void =>
    wording === undefined
      ? applyToSource({ tools: tool === undefined ? undefined : [tool] })
      : applyVariantToSource(wording, measured)
  return (
    isLinked && (
      <Button icon={rest.variant === 'link' ? undefined : FileDiff} onClick={open} {...rest}>
        Apply to source…
      </Button>
    )
  )
}
