import './import.css'
import { Import } from 'lucide-react'
import type { Feature } from '../../app/feature'
import { DropZone } from './drop-zone'
import { ImportDialog } from './import-dialog'
import { openImport } from './store'

export const feature: Feature = {
  overlays: [
    { order: 10, Component: ImportDialog },
    { order: 11, Component: DropZone },
  ],
  commands: [
    { id: 'import.open', title: 'Import tools or cases…', icon: Import, menu: 'File', run: () => openImport() },
  ],
}
