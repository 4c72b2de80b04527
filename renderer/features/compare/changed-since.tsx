import type { ReactNode } from 'react'
import type { Project } from '#shared/format/project'
import { own } from '#shared/json'
import { listNames } from '#shared/text'
import { isAdopted } from '#shared/variants/adopt'
import { hasSameBase, namesOfWording } from '#shared/variants/same-wording'
import { useProject } from '../../state/project'
import { Notice } from '../../ui/notice'

/** Says so where the names in a comparison now stand for other wordings. */
export function ChangedSince({ compared, names }: { compared: Project; names: string[] }): ReactNode {
  const project = useProject((project) => project)
  const reworded = names.filter((name) => {
    const current = own(project.variants, name)
    return current && !namesOfWording(compared, project, current).includes(name)
  })
  const wasAdopted = names.some((name) => isAdopted(compared, own(compared.variants, name) ?? {}, project))
  const changed = [...(wasAdopted || hasSameBase(compared, project) ? [] : ['base']), ...reworded]
  if (changed.length === 0) return null
  return (
    <Notice tone="warning">{`The wording of ${listNames(changed)} has changed since. This page is about the wordings as they were then.`}</Notice>
  )
}
