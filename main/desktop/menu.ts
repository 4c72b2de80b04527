import { Menu, type MenuItemConstructorOptions } from 'electron'
import type { MenuItem } from '#shared/api/app'

/** Builds the native menu from the window's commands. The page handles the shortcuts itself, as it does in a browser. */
export function setMenu(items: MenuItem[], run: (id: string) => void): void {
  const isMac = process.platform === 'darwin'
  const menu = (
    label: MenuItem['menu'],
    ...roles: MenuItemConstructorOptions['role'][]
  ): MenuItemConstructorOptions => ({
    label,
    submenu: [
      ...items
        .filter((item) => item.menu === label)
        .map(({ id, title, shortcut }) => ({
          label: title,
          accelerator: shortcut?.replace('Mod', 'CmdOrCtrl'),
          registerAccelerator: false,
          click: () => run(id),
        })),
      ...(roles.length > 0 ? [{ type: 'separator' as const }] : []),
      ...roles.map((role) => ({ role })),
    ],
  })
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      ...(isMac ? [{ role: 'appMenu' as const }] : []),
      menu('File', isMac ? 'close' : 'quit'),
      menu('Edit', 'cut', 'copy', 'paste', 'selectAll'),
      menu('View', 'resetZoom', 'zoomIn', 'zoomOut', 'togglefullscreen', 'toggleDevTools'),
      menu('Run'),
      ...(isMac ? [{ role: 'windowMenu' as const }] : []),
    ]),
  )
}
