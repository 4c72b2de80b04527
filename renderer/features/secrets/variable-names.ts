import { secretUsers, toVariableName, variableNameMistake } from '#shared/format/secret-names'
import { own } from '#shared/json'
import { nameClaimer } from '#shared/names'
import { call } from '../../state/engine'
import { currentProject } from '../../state/project'

/** A name for a new key. It is not one that the project uses, nor one that still holds the key of something deleted. */
export async function freeVariableName(owner: string): Promise<string> {
  const claim = nameClaimer(secretUsers(currentProject()).keys(), '_')
  for (;;) {
    const name = claim(toVariableName(owner))
    const { sources } = await call('secrets.state', { names: [name] })
    if (!own(sources, name)) return name
  }
}

export function newVariableMistake(name: string): string | undefined {
  const [user] = secretUsers(currentProject()).get(name) ?? []
  return user ? `That variable holds the key of the ${user}. Choose another name.` : variableNameMistake(name)
}
