import { ChevronsUpDown, Search } from 'lucide-react'
import type { ReactElement } from 'react'
import { projectName } from '../state/open-project'
import { useProjectStore } from '../state/project'
import { IconButton } from '../ui/button'
import logo from '../ui/logo.svg'
import { Menu, type MenuItems } from '../ui/menu'
import { formatShortcut } from '../ui/text'
import { Boundary } from './boundary'
import { menuActions, runCommand } from './commands'
import { partsOf } from './feature'
import { renderParts } from './slot'

const projectMenu: MenuItems = () => [
  ...menuActions('project.new', 'project.open', 'project.close'),
  'separator',
  ...menuActions('import.open', 'export.open'),
  'separator',
  ...menuActions('edit.undo', 'edit.redo', 'palette.commands'),
]

export function Sidebar(): ReactElement {
  const name = useProjectStore(projectName)
  return (
    <nav className="sidebar" aria-label="Project">
      <div className="row sidebar-top">
        <Menu items={projectMenu} align="start">
          <button type="button" className="row project-button">
            <img src={logo} alt="" />
            <span className="ellipsis">{name}</span>
            <ChevronsUpDown aria-hidden />
          </button>
        </Menu>
        <IconButton
          icon={Search}
          label={`Go to anything (${formatShortcut('Mod+P')})`}
          onClick={() => runCommand('palette.go')}
        />
      </div>
      <Boundary>
        <div className="sidebar-links">{renderParts(partsOf('sidebarLinks'), {})}</div>
        <div className="sidebar-sections">{renderParts(partsOf('sidebarSections'), {})}</div>
      </Boundary>
    </nav>
  )
}
