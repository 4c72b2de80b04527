import { ListChecks, WandSparkles } from 'lucide-react'
import type { Feature } from '../../app/feature'
import { openPage } from '../../state/navigation'
import { fixAll } from './actions'
import { BodyFindings, CaseFindings, DescriptionFindings, ParameterFindings, SchemaFindings } from './addons'
import { ProblemCounts, ProblemsPage } from './problems-page'
import { EngineLint } from './report'
import { TokenCounter, ToolTokens, TotalTokens } from './tokens'

export const feature: Feature = {
  pages: { problems: { Component: ProblemsPage } },
  overlays: [
    { order: 10, Component: EngineLint },
    { order: 10, Component: TokenCounter },
  ],
  statusItems: [
    { order: 10, Component: ProblemCounts },
    { order: 40, Component: TotalTokens },
  ],
  descriptionAddons: [{ order: 10, Component: DescriptionFindings }],
  schemaAddons: [{ order: 10, Component: SchemaFindings }],
  parameterAddons: [{ order: 10, Component: ParameterFindings }],
  bodyAddons: [{ order: 10, Component: BodyFindings }],
  caseAddons: [{ order: 10, Component: CaseFindings }],
  toolActions: [{ order: 90, Component: ToolTokens }],
  commands: [
    {
      id: 'lint.problems',
      title: 'Problems',
      icon: ListChecks,
      menu: 'View',
      shortcut: 'Mod+Shift+M',
      run: () => openPage({ kind: 'problems' }),
    },
    { id: 'lint.fixAll', title: 'Apply all quick fixes', icon: WandSparkles, run: fixAll },
  ],
}
