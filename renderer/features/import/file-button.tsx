import { FolderOpen } from 'lucide-react'
import { useRef, type ReactElement } from 'react'
import { Button, type ButtonProps } from '../../ui/button'
import { attempt } from '../../ui/toast'

/** Opens the system's file dialog, on the desktop and in a browser alike. */
export function FileButton({ onFile, ...rest }: ButtonProps & { onFile: (file: File) => unknown }): ReactElement {
  const input = useRef<HTMLInputElement>(null)
  return (
    <>
      <Button icon={FolderOpen} onClick={() => input.current?.click()} {...rest} />
      <input
        ref={input}
        type="file"
        hidden
        onChange={({ target }) => {
          const [file] = target.files ?? []
          // So that choosing the same file again, once it is mended, counts as a change.
          target.value = ''
          if (file) void attempt(() => onFile(file))
        }}
      />
    </>
  )
}
