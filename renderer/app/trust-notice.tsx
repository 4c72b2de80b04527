import { ShieldAlert } from 'lucide-react'
import type { ReactElement } from 'react'
import { setTrust } from '../state/open-project'
import { Notice } from '../ui/notice'

/** `children` says what trusting the folder would allow. */
export function TrustNotice({ children }: { children: string }): ReactElement {
  return (
    <Notice tone="warning" icon={ShieldAlert} actions={[{ label: 'Trust this folder', run: () => setTrust(true) }]}>
      {children}
    </Notice>
  )
}
