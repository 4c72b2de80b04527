const SWITCH = /^(LANGSMITH|LANGCHAIN)_(TRACING|GATEWAY|VERBOSE)/

/** LangChain would upload prompts, reroute them or print them, on the strength of an inherited variable. */
export function dropLangChainSwitches(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  for (const name of Object.keys(env)) if (SWITCH.test(name)) delete env[name]
  return env
}
