import { expect, test } from 'vitest'
import { runAgainst, WIRES } from '../../support/wires'

const [chat, responses, anthropic] = WIRES
const args = '{"city":"Beijing"}'
const json = `{"name": "get_weather", "arguments": ${args}}`
const kimi = `<|tool_calls_section_begin|><|tool_call_begin|>functions.get_weather:0<|tool_call_argument_begin|>${args}<|tool_call_end|>`

const CALLS = {
  dsml: '<｜DSML｜tool_calls>\n<｜DSML｜invoke name="get_weather">\n<｜DSML｜parameter name="city" string="true">Beijing',
  'dsml-doubled': '<｜｜DSML｜｜ invoke name="get_weather">\n</｜｜DSML｜｜ invoke>',
  'deepseek-3': `<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>get_weather\n\`\`\`json\n${args}`,
  'deepseek-3-1': `<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>get_weather<｜tool▁sep｜>${args}`,
  kimi,
  'kimi-stripped': `Let me look. functions.get_weather:0${args}`,
  hermes: `Sure.\n<tool_call>\n${json}\n</tool_call>`,
  qwen: '<tool_call>\n<function=get_weather>\n<parameter=city>\nBeijing\n</parameter>\n</function>',
  llama: `<|python_tag|>{"type": "function", "name": "get_weather", "parameters": ${args}}`,
  'llama-built-in': '<|python_tag|>get_weather.call(city="Beijing")',
  'llama-4': '<|python_start|>[get_weather(city="Beijing")]<|python_end|>',
  mistral: `[TOOL_CALLS]get_weather[ARGS]${args}`,
  'mistral-list': `[TOOL_CALLS] [${json}]`,
  harmony: `<|channel|>commentary to=functions.get_weather <|constrain|>json<|message|>${args}<|call|>`,
  'gemma-3': 'I will check.\n```tool_code\nprint(default_api.get_weather(city="Beijing"))\n```',
  'gemma-4': '<|tool_call>call:get_weather{city:<|"|>Beijing<|"|>}<tool_call|>',
  functiongemma: '<start_function_call>call:get_weather{city:<escape>Beijing<escape>}<end_function_call>',
  glm: '<tool_call>get_weather\n<arg_key>city</arg_key>\n<arg_value>Beijing</arg_value>\n</tool_call>',
  'glm-4': `get_weather\n${args}`,
  granite: `<|tool_call|>[{"arguments": ${args}, "name": "get_weather"}]`,
  minimax: '<minimax:tool_call>\n<invoke name="get_weather">\n<parameter name="city">Beijing</parameter>',
  phi: `functools[${json}]`,
  command: `<|START_ACTION|>[{"tool_call_id": "0", "tool_name": "get_weather", "parameters": ${args}}]`,
  lfm: '<|tool_call_start|>[get_weather(city="Beijing")]<|tool_call_end|>',
  functionary: `>>>get_weather\n${args}`,
  'qwen-agent': `✿FUNCTION✿: get_weather\n✿ARGS✿: ${args}`,
  announced: 'Let me check.\nget_weather(city="Beijing")',
  tagged: `<get_weather>${args}</get_weather>`,
  keyed: `{"get_weather": ${args}}`,
  pythonic: 'One moment.\n[get_weather(city="Beijing")]',
  react: `Thought: I need data.\nAction: get_weather\nAction Input: ${args}`,
  glued: `get_weather${args}`,
  'glued-to-chinese': `我来查一下get_weather${args}`,
  'after-thoughts': '<think>Hmm.</think>\nget_weather(city="Beijing")',
  'among-thoughts': `<think><tool_call>${json}</tool_call></think>Done.`,
}
const PROSE = {
  named: 'I could use get_weather (the weather tool), but you did not name a city.',
  shown: 'To try it, call `get_weather(city="Paris")` or `get_weather{city}` in your code.',
  listed: 'My tools:\nget_weather: gives the weather\nget_weather {city} is its shape.',
  defined: '{"name": "get_weather", "parameters": {"type": "object", "properties": {}}}',
  other: `forget_weather${args} <tool_call>{"name": "get_weather_2"}`,
  drafted: `<think>I might send ${json}, but no.</think>Which city?`,
  long: `${'a'.repeat(100_000)}${' '.repeat(100_000)}${'<'.repeat(100_000)}`,
}

/** Runs a case for each reply. None of them may call, so only a written call fails it. */
async function causesOf(wire, replies: Record<string, object>) {
  const ids = Object.keys(replies)
  const files = { 'cases/all.yaml': ids.map((id) => ({ id, input: `<${id}>`, expect: { calls: [] } })) }
  const { trials } = await runAgainst(wire, ({ text }) => replies[ids.find((id) => text.includes(`<${id}>`))!], {
    files,
  })
  return Object.fromEntries(trials.map((trial) => [trial.case, trial.cause ?? trial.status]))
}
const each = (record: object, map) =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key, map(value)]))

test('the formats of the open models are calls written as text, and prose about a tool is not', async () => {
  const replies = each({ ...CALLS, ...PROSE }, (text) => chat.reply({ text }))
  expect(await causesOf(chat, replies)).toEqual({ ...each(CALLS, () => 'call-as-text'), ...each(PROSE, () => 'pass') })
})

const message = (fields: object) => ({ choices: [{ message: { role: 'assistant', ...fields } }] })
const said = responses.reply({ text: 'One moment.' }).output

test.each([
  ['reasoning_content', chat, (text) => message({ content: 'One moment.', reasoning_content: text })],
  ['reasoning', chat, (text) => message({ content: 'One moment.', reasoning: text })],
  [
    'a thinking chunk',
    chat,
    (text) =>
      message({
        content: [
          { type: 'thinking', thinking: [{ text }] },
          { type: 'text', text: 'Hm.' },
        ],
      }),
  ],
  ['a reasoning item', responses, (text) => ({ output: [{ type: 'reasoning', content: [{ text }] }, ...said] })],
  [
    'a thinking block',
    anthropic,
    (text) => ({
      content: [
        { type: 'thinking', thinking: text },
        { type: 'text', text: 'Hm.' },
      ],
    }),
  ],
])('markup in %s is a call, and a draft there is not', async (_, wire, reply) => {
  const replies = { markup: reply(kimi), draft: reply(`I might send ${json}, but no.`) }
  expect(await causesOf(wire, replies)).toEqual({ markup: 'call-as-text', draft: 'pass' })
})

test('a reply whose reasoning holds the call is not called empty', async () => {
  const replies = { markup: message({ content: '', reasoning_content: kimi }), bare: message({ reasoning: json }) }
  expect(await causesOf(chat, replies)).toEqual({ markup: 'call-as-text', bare: 'call-as-text' })
})
