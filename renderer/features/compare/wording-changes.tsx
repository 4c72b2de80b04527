import type { ReactElement } from 'react'
import { WORKING_TREE } from '#shared/compare/sides'
import type { Project } from '#shared/format/project'
import { own } from '#shared/json'
import { changesSince } from '#shared/sources/against'
import { changesOf } from '#shared/variants/changes'
import { Section } from '../../ui/page'
import { ChangeList } from '../../ui/word-diff'

/** What the variant `name` of this project changes. The working tree's changes are those since `against`. */
export function WordingChanges(props: { project: Project; name: string; against?: string }): ReactElement {
  const { project, name, against } = props
  const isSinceRef = against !== undefined && name === WORKING_TREE
  const changes = isSinceRef ? changesSince(project, against) : changesOf(project, own(project.variants, name) ?? {})
  return (
    <Section title={isSinceRef ? `What changed since ${against}` : `What ${name} changes`}>
      {changes.length === 0 ? (
        <p className="muted">Nothing: any gap between it and the base is chance.</p>
      ) : (
        <ChangeList changes={changes} />
      )}
    </Section>
  )
}
