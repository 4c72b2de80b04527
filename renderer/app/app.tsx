import './app.css'
import type { ReactElement } from 'react'
import { useApp } from '../state/app'
import { useProjectStore } from '../state/project'
import { Dialogs } from '../ui/ask'
import { Toasts } from '../ui/toasts'
import { Boundary } from './boundary'
import { Welcome } from './welcome'
import { Workbench } from './workbench'

export function App(): ReactElement {
  const isReady = useApp((state) => state.isReady)
  const dir = useProjectStore((state) => state.dir)
  return (
    <>
      <Boundary resetKey={dir}>{isReady && (dir === null ? <Welcome /> : <Workbench key={dir} />)}</Boundary>
      <Boundary>
        <Dialogs />
      </Boundary>
      <Toasts />
    </>
  )
}
