import type { ModelOffer } from '#shared/api/models'
import type { ProjectContext } from '../project/context'

export function offerFromEnvironment({ secrets, project }: ProjectContext): ModelOffer | null {
  const valueOf = (name: string): string | undefined => secrets.find(name)?.value
  const variables = ['OPENAI_API_KEY', 'OPENAI_BASE_URL', 'MODEL_NAME'].filter(valueOf)
  const baseUrl = valueOf('OPENAI_BASE_URL')
  const apiKeyEnv = variables.find((name) => name === 'OPENAI_API_KEY')
  const name = valueOf('MODEL_NAME')
  const exists = Object.values(project.settings.models ?? {}).some(
    (other) =>
      other.apiKeyEnv === apiKeyEnv && (!baseUrl || other.baseUrl === baseUrl) && (!name || other.model === name),
  )
  return variables.length === 0 || exists ? null : { variables, model: { model: name ?? '', baseUrl, apiKeyEnv } }
}
