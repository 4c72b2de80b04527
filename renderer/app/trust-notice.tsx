import { ShieldAlert } from 'lucide-react'
import type { ReactElement } from 'react'
import { setTrust } from '../state/open-project'
import { Button } from '../ui/button'
import { Notice } from '../ui/notice'

/** `children` says what trusting the folder would allow. */
export function TrustNotice({ children }: { children: string }): ReactElement {
  const trust = (
    <Button isSmall onClick={() => setTrust(true)}>
      Trust this folder
    </Button>
  )
  return (
    <Notice tone="warning" icon={ShieldAlert} actions={trust}>
      {children}
    </Notice>
  )
}
