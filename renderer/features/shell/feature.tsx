import {
  ArrowLeft,
  ArrowRight,
  FolderOpen,
  FolderPlus,
  House,
  Redo2,
  Search,
  SquareTerminal,
  Undo2,
} from 'lucide-react'
import { themeSchema } from '#shared/api/app'
import type { Command, Feature } from '../../app/feature'
import { THEMES } from '../../app/status-bar'
import { setTheme } from '../../state/app'
import { redo, undo } from '../../state/editing'
import { currentPage, goBack, goForward } from '../../state/navigation'
import { closeProject, openFolder } from '../../state/open-project'
import { save } from '../../state/saving'
import { showDialog } from '../../ui/ask'
import { focusPane } from '../../ui/focus'
import { saveFile } from '../project/save-file'
import { NewProjectDialog } from './new-project'
import { Palette } from './palette'

const always = (): boolean => true
const openPalette = (initial: string) => () => showDialog((close) => <Palette initial={initial} close={close} />)

const themeCommands = themeSchema.options.map((theme): Command => ({
  id: `theme.${theme}`,
  title: `Theme: ${THEMES[theme].label}`,
  icon: THEMES[theme].icon,
  menu: 'View',
  isEnabled: always,
  run: () => setTheme(theme),
}))

export const feature: Feature = {
  commands: [
    {
      id: 'project.new',
      title: 'New project…',
      icon: FolderPlus,
      menu: 'File',
      isEnabled: always,
      run: () => showDialog((close) => <NewProjectDialog close={close} />),
    },
    {
      id: 'project.open',
      title: 'Open folder…',
      icon: FolderOpen,
      menu: 'File',
      shortcut: 'Mod+O',
      isEnabled: always,
      run: openFolder,
    },
    { id: 'project.close', title: 'Close project', icon: House, menu: 'File', run: closeProject },
    {
      id: 'project.save',
      title: 'Save now',
      menu: 'File',
      shortcut: 'Mod+S',
      run: () => (currentPage().kind === 'file' ? saveFile(currentPage().id!) : save()),
    },
    {
      id: 'edit.undo',
      title: 'Undo',
      icon: Undo2,
      menu: 'Edit',
      shortcut: 'Mod+Z',
      run: () => undo(),
    },
    {
      id: 'edit.redo',
      title: 'Redo',
      icon: Redo2,
      menu: 'Edit',
      shortcut: 'Mod+Shift+Z',
      run: redo,
    },
    {
      id: 'palette.commands',
      title: 'All commands…',
      icon: SquareTerminal,
      menu: 'View',
      shortcut: 'Mod+Shift+P',
      isEnabled: always,
      run: openPalette('>'),
    },
    { id: 'palette.go', title: 'Go to anything…', icon: Search, menu: 'View', shortcut: 'Mod+P', run: openPalette('') },
    { id: 'go.back', title: 'Back', icon: ArrowLeft, menu: 'View', shortcut: 'Alt+Left', run: goBack },
    { id: 'go.forward', title: 'Forward', icon: ArrowRight, menu: 'View', shortcut: 'Alt+Right', run: goForward },
    { id: 'go.nextPane', title: 'Next pane', menu: 'View', shortcut: 'F6', run: () => focusPane(1) },
    { id: 'go.previousPane', title: 'Previous pane', menu: 'View', shortcut: 'Shift+F6', run: () => focusPane(-1) },
    ...themeCommands,
  ],
}
