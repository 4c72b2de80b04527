import { FolderOpen } from 'lucide-react'
import { useRef, type ReactElement } from 'react'
import { UserError } from '#shared/errors'
import { LIMITS, megabytes } from '#shared/limits'
import { Button, type ButtonProps } from './button'
import { attempt } from './toast'

type FileButtonProps = ButtonProps & { takesSeveral?: boolean; onChoose: (...files: File[]) => unknown }

/** Opens the system's file dialog, on the desktop and in a browser alike. */
export function FileButton({ takesSeveral, onChoose, ...rest }: FileButtonProps): ReactElement {
  const input = useRef<HTMLInputElement>(null)
  return (
    <>
      <Button icon={FolderOpen} onClick={() => input.current?.click()} {...rest} />
      <input
        ref={input}
        type="file"
        multiple={takesSeveral}
        hidden
        onChange={({ target }) => {
          const files = [...(target.files ?? [])]
          // So that choosing the same file again, once it is mended, counts as a change.
          target.value = ''
          if (files.length > 0) void attempt(() => onChoose(...files))
        }}
      />
    </>
  )
}

export async function textOf(file: File): Promise<string> {
  if (file.size > LIMITS.fileBytes)
    throw new UserError(`${file.name} is larger than the limit of ${megabytes(LIMITS.fileBytes)}.`)
  const bytes = await file.arrayBuffer()
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes)
  } catch {
    throw new UserError(`${file.name} is not UTF-8 text. Save it as UTF-8, and a spreadsheet as CSV UTF-8.`)
  }
}
