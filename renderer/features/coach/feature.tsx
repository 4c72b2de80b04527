import './coach.css'
import type { ComponentType, ReactNode } from 'react'
import type { Command, Feature } from '../../app/feature'
import { currentPage } from '../../state/navigation'
import { AblateSetup } from './ablate-setup'
import { setUp, useCoach, type Task } from './actions'
import { ImproveButton } from './improve-button'
import { ImproveSetup } from './improve-setup'
import { LastAblation } from './last-ablation'
import { ResultPage } from './result-page'
import { ICONS, ProjectTaskProgress, ToolActions } from './tool-actions'

const SETUPS: Record<Task['kind'], ComponentType<Task>> = {
  ablate: AblateSetup,
  improve: ImproveSetup,
}

function OpenSetup(): ReactNode {
  const task = useCoach((state) => state.settingUp)
  if (!task) return null
  const Setup = SETUPS[task.kind]
  return <Setup {...task} />
}

function command(kind: Task['kind'], title: string): Command {
  const isEnabled = (): boolean => currentPage().kind === 'tool'
  return {
    id: `coach.${kind}`,
    title,
    icon: ICONS[kind],
    menu: 'Run',
    isEnabled,
    run: () => setUp({ kind, tool: currentPage().id! }),
  }
}

export const feature: Feature = {
  pages: { 'coach-run': { Component: ResultPage, isWide: true } },
  toolActions: [{ order: 20, Component: ToolActions }],
  fixActions: [{ order: 10, Component: ImproveButton }],
  resultNotices: [{ order: 20, Component: ProjectTaskProgress }],
  descriptionAddons: [{ order: 20, Component: LastAblation }],
  overlays: [{ order: 20, Component: OpenSetup }],
  commands: [
    {
      id: 'coach.improveAll',
      title: 'Improve all tools…',
      icon: ICONS.improve,
      menu: 'Run',
      run: () => setUp({ kind: 'improve' }),
    },
    command('improve', 'Improve this tool…'),
    command('ablate', 'Ablate this tool…'),
  ],
}
