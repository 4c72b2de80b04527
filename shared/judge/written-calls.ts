import type { OfferedTool } from '../runs/applied-variant'

const NAME = String.raw`([\w.:-]{1,128})`

function patterns(...sources: string[]): RegExp[] {
  return sources.map((source) => new RegExp(source.replace('NAME', NAME), 'g'))
}

/** The markup of chat templates. No prose holds it, so it is a call even among the model's thoughts. */
const MARKUP = patterns(
  // Hermes, GLM, Hunyuan, Gemma, LFM, Llama, Granite, Phi, Mistral, Kimi: the name follows the opening tag.
  String.raw`(?:<\|?(?:[\w-]{1,16}[:_])?(?:tool_?calls?|TOOLCALL|function_calls?|tool_call_(?:start|begin)|python_(?:tag|start))\|?>|\[TOOL_CALLS\]|\bfunctools(?=\[))\s{0,40}(?:\[\s{0,40})?(?:\{\s{0,40}["']name["']\s?:\s?["']|call:)?NAME`,
  // DeepSeek up to version 3.1.
  String.raw`<[｜|]tool[▁_]call[▁_]begin[｜|]>\s{0,40}(?:function<[｜|]tool[▁_]sep[｜|]>)?NAME`,
  // DeepSeek's DSML, MiniMax, Claude, Step.
  String.raw`<[^<>\n]{0,24}(?:invoke|function|tool_call|tool)\s{1,8}name=["']NAME`,
  // Qwen's XML, Llama, Seed.
  String.raw`<function=["']?NAME`,
  // Functionary, and Qwen-Agent.
  String.raw`(?:>>>(?=\S{1,128}\n\{)|✿FUNCTION✿: ?)NAME`,
  // Harmony, with or without its special tokens.
  String.raw`\bto=(functions\.[\w.-]{1,128})`,
  // Where a server took the opening tag away: Kimi, Mistral, GLM.
  String.raw`(?<![\w.:-])NAME\s{0,8}(?:<\|tool_call_argument_begin\|>|\[ARGS\]|\[CALL_ID\]|<arg_key>)`,
)

/** The opening of a block of JSON calls, in which the name may stand anywhere. */
const JSON_BLOCK = /<\|?(?:tool_?calls?|function_calls?|python_tag|action_start|START_ACTION)\|?>|\[TOOL_CALLS\]/i

/** Shapes that are calls in an answer. While it thinks, a model may draft one and then decide against it. */
const PLAIN = patterns(
  String.raw`["'](?:name|tool|tool_name|function|action|recipient_name)["']\s*:\s*["']NAME["']\s*,\s*["'](?:parameters|params|args|input|action_input|tool_input)["']\s*:(?!\s*\{\s*["']type["']\s*:\s*["']object)`,
  String.raw`["']parameters["']\s*:\s*\{[^{}]{0,2000}\}\s*,\s*["']name["']\s*:\s*["']NAME["']`,
  // Python's syntax: as the whole reply, as Gemma's `tool_code`, or as a list on a line of its own.
  String.raw`(?:^\s*(?:\x60{3}\w*\s*)?\[?|\x60{3}tool_(?:code|call)\s*\[?|\n\[)(?:print\()?NAME\(\s*(?:\w+\s?=|[{"')])`,
  // The same, on the last line of a reply that announces it.
  String.raw`\nNAME\((?:\w{1,128}\s?=|\{)[^\n]{0,2000}\)\s{0,8}$`,
  // The name as a tag or a key around the arguments.
  String.raw`<NAME>\s{0,40}(?:\{\s{0,40}"|<\w{1,128}>)`,
  String.raw`^\s{0,40}\{\s{0,40}"NAME"\s?:\s?\{`,
  // The name with its JSON straight after it, or on the next line.
  String.raw`(?<![\w.:\x60-])NAME\{\s*(?:["'][^"'\n]{1,128}["']\s*:|\w{1,128}:|\})`,
  String.raw`(?:^|\n)NAME[ \n]\{\s*"[^"\n]{1,128}"\s*:`,
  // ReAct.
  String.raw`\bAction: ?NAME\s*Action Input:`,
)

// No definition has `arguments`, so beside that key a name is a call's, wherever it stands.
const ARGUMENTS_KEY = /["']arguments["']\s*:/
const NAME_KEY = patterns(String.raw`["'](?:name|tool|tool_name|function)["']\s*:\s*["']NAME["']`)

function findName(text: string, shapes: RegExp[], tools: OfferedTool[]): string | undefined {
  const written = shapes.flatMap((shape) => Array.from(text.matchAll(shape), (match) => match[1]!))
  // Kimi writes `functions.NAME:0`, and Gemini `default_api.NAME`.
  const names = new Set(
    written.flatMap((name) => [name, name.replace(/^(functions\.|default_api[.:]|call:)|:\d+$|\.call$/g, '')]),
  )
  return tools.find(({ definition }) => names.has(definition.name))?.definition.name
}

/** The name of the tool whose call stands in a template's markup. */
export function markedUpCall(text: string, tools: OfferedTool[]): string | undefined {
  const block = text.search(JSON_BLOCK)
  return findName(text, MARKUP, tools) ?? (block < 0 ? undefined : findName(text.slice(block), NAME_KEY, tools))
}

/** The name of the tool whose call a reply spells out. Some servers leave the thoughts in the text, before `</think>`. */
export function writtenCall(text: string, tools: OfferedTool[]): string | undefined {
  const answer = text.split('</think>').at(-1)!
  return (
    markedUpCall(text, tools) ?? findName(answer, ARGUMENTS_KEY.test(answer) ? [...PLAIN, ...NAME_KEY] : PLAIN, tools)
  )
}
