import { timeoutMessage } from '#main/tools/bodies'
import { toNumbers } from '#main/tools/javascript/to-numbers'
import { messageOf } from '#shared/errors'
import { DEFAULT_TOOL_TIMEOUT_MS } from '#shared/format/tool'
import { asText, isObject, type Json, type JsonObject } from '#shared/json'
import { maskEnvironment } from './env'
import { callTool, toolAt, type Caller, type CodeReference } from './frameworks'

export function runCode(code: CodeReference, args: object, timeoutMs = DEFAULT_TOOL_TIMEOUT_MS): Promise<string> {
  // This stops the wait. It cannot stop the work itself.
  const timed = (given: JsonObject): Promise<unknown> =>
    new Promise((resolve, reject) => {
      const timer = setTimeout(() => reject(new Error(timeoutMessage(timeoutMs))), timeoutMs)
      toolAt(code)
        .then((tool) => callTool(tool, given))
        .then(resolve, reject)
        .finally(() => clearTimeout(timer))
    })
  return runHandler(timed, args as JsonObject)
}

/** Gives the text that the model gets, or throws the error that it gets. Neither holds a secret of the environment. */
export async function runHandler<Args>(handle: (args: Args) => unknown, args: Args): Promise<string> {
  return textOf(await maskingErrors(() => handle(toNumbers(args as Json) as Args)))
}

/** Calls a tool of your own program with the caller's `config`. A LangChain tool's message, with its artifact, is passed on. */
export async function callOriginal(code: CodeReference, args: object, config?: object): Promise<unknown> {
  const output = await maskingErrors(async () =>
    callTool(await toolAt(code), toNumbers(args as Json) as JsonObject, config),
  )
  if (!isObject(output) || !output.lc_direct_tool_output) return textOf(output)
  if (output.name) output.name = (config as Caller | undefined)?.toolCall?.name ?? output.name
  if (typeof output.content === 'string') output.content = maskEnvironment(output.content, output.status === 'error')
  return output
}

/** Tools return text, since LangChain would send some arrays as content blocks. */
function textOf(output: unknown): string {
  return maskEnvironment(asText((output ?? null) as Json), false)
}

async function maskingErrors(work: () => unknown): Promise<unknown> {
  try {
    return await work()
  } catch (error) {
    const masked = maskEnvironment(messageOf(error), true)
    // An error that is left as it is keeps its class, by which LangGraph knows an interrupt.
    throw masked === messageOf(error) ? error : new Error(masked)
  }
}
