import { Cpu, KeyRound, Plug } from 'lucide-react'
import { REAL_MODEL_OFFER } from '#shared/models/notices'
import type { Feature } from '../../app/feature'
import { openPage } from '../../state/navigation'
import { SidebarRow } from '../../app/sidebar-section'
import { DownloadsInStatusBar } from './download-row'
import { offerLocalModels } from './model-chooser'
import { MissingDownloads } from './local-fields'
import { ModelsPage } from './models-page'

export const feature: Feature = {
  pages: { models: { Component: ModelsPage } },
  sidebarLinks: [
    {
      order: 20,
      Component: () => <SidebarRow page={{ kind: 'models' }} icon={<Cpu aria-hidden />} label="Models and keys" />,
    },
  ],
  statusItems: [{ order: 90, Component: DownloadsInStatusBar }],
  resultNotices: [{ order: 5, Component: MissingDownloads }],
  commands: [
    { id: 'models.local', title: REAL_MODEL_OFFER, icon: Cpu, run: offerLocalModels },
    {
      id: 'models.open',
      title: 'Add or edit models',
      icon: Cpu,
      menu: 'View',
      run: () => openPage({ kind: 'models' }),
    },
    { id: 'mcp.open', title: 'MCP servers', icon: Plug, run: () => openPage({ kind: 'models', tab: 'mcp' }) },
    {
      id: 'secrets.open',
      title: 'Keys and secrets',
      icon: KeyRound,
      run: () => openPage({ kind: 'models', tab: 'secrets' }),
    },
  ],
}
