import type { ReactElement } from 'react'
import type { Problem } from '#shared/errors'
import type { Project } from '#shared/format/project'
import { SETTINGS_FILE } from '#shared/format/settings-file'
import { count, listNames } from '#shared/text'
import { openProblem, useNavigation } from '../state/navigation'
import { useProject, useProjectStore } from '../state/project'
import { discardUnsaved, save, useSaving } from '../state/saving'
import { Notice } from '../ui/notice'
import { TrustNotice } from './trust-notice'

const WAYS_OUT_OF_UNSAVED = [
  { label: 'Try again', run: save },
  { label: 'Discard my edits', run: discardUnsaved },
]

function needsTrust({ settings, tools }: Project): boolean {
  const hasEndpoints = Object.keys({ ...settings.models, ...settings.mcpServers }).length > 0
  return hasEndpoints || Object.values(tools).some((tool) => tool.code ?? tool.http ?? tool.mcp)
}

function describeFlaws(problems: Problem[]): string {
  const files = [...new Set(problems.map(({ file }) => file))]
  return `${count(problems.length, 'mistake')} in ${listNames(files, 3)}. What cannot be read is missing from the sidebar, and a run that needs it is refused.`
}

export function Banners(): ReactElement {
  const asksForTrust = useProjectStore(({ isTrusted, project }) => !isTrusted && needsTrust(project))
  const error = useSaving((state) => state.error)
  const problems = useProject((project) => project.problems)
  const flaw = problems.find(({ file }) => file === SETTINGS_FILE) ?? problems[0]
  const isFlawOpen = useNavigation(({ page }) => page.kind === 'file' && page.id === flaw?.file)
  return (
    <section className="banners" aria-label="Warnings">
      {asksForTrust && (
        <TrustNotice>
          This project names code, commands or endpoints. None runs, and no key is sent, until you trust it. Editing,
          fixtures and the mock work already.
        </TrustNotice>
      )}
      {flaw && !isFlawOpen && error === null && (
        <Notice tone="danger" actions={[{ label: `Show ${flaw.file}`, run: () => openProblem(flaw) }]}>
          {flaw.file === SETTINGS_FILE ? flaw.message : describeFlaws(problems)}
        </Notice>
      )}
      {error !== null && (
        <Notice tone="danger" actions={WAYS_OUT_OF_UNSAVED}>
          {`Your edits are kept here, but not saved. ${error}`}
        </Notice>
      )}
    </section>
  )
}
