import type { ReactElement } from 'react'
import type { Project } from '#shared/format/project'
import { own } from '#shared/json'
import { changesOf } from '#shared/variants/changes'
import { Section } from '../../ui/page'
import { Prose } from '../../ui/text'
import { WordDiff } from '../../ui/word-diff'

/** What the variant `name` of this project changes. */
export function WordingChanges({ project, name }: { project: Project; name: string }): ReactElement {
  const changes = changesOf(project, own(project.variants, name) ?? {})
  return (
    <Section title={`What ${name} changes`}>
      {changes.length === 0 && <p className="muted">Nothing: any gap between it and the base is chance.</p>}
      <dl className="compare-changes">
        {changes.map(({ part, before, after }) => (
          <div key={part}>
            <dt className="muted small">
              <Prose text={part} />
            </dt>
            <dd>
              <WordDiff before={before} after={after} />
            </dd>
          </div>
        ))}
      </dl>
    </Section>
  )
}
