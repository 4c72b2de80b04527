import { HumanMessage } from '@langchain/core/messages'
import { messageOf, UserError } from '#shared/errors'
import { toolNamed } from '#shared/format/project'
import { modelSettingsOf } from '#shared/format/settings'
import { definitionOf } from '#shared/format/tool'
import { parseJson, valueAt } from '#shared/json'
import { toJson } from '#shared/json-text'
import { ModelClient } from '../models/client'
import { newRequestContext } from '../models/request-context'
import type { Workspace } from '../workspace/workspace'

/** Has LangChain write a real request, which goes nowhere, and takes the tool from it: so it cannot differ from a run's. */
export async function toolAsSent(workspace: Workspace, id: string, model: string): Promise<string> {
  const { settings } = workspace.project
  const tool = toolNamed(workspace.project, id)
  const nowhere = { url: '', send: () => Promise.reject(new Error('Not sent.')) }
  const client = new ModelClient(workspace, 'preview', modelSettingsOf(settings, model), { intercept: () => nowhere })
  const requestContext = newRequestContext('preview', new AbortController().signal)
  const failure = await client.ask([new HumanMessage('?')], [definitionOf(id, tool)], requestContext).catch(messageOf)
  const [exchange] = requestContext.exchanges
  if (!exchange) throw new UserError(String(failure))
  const sent = valueAt(parseJson(exchange.request), ['tools', 0])
  if (sent === undefined)
    throw new UserError(`LangChain leaves this tool out of requests to \`${model}\`. Check the root of its schema.`)
  return toJson(sent, 2)
}
