import { protocolFactsOf } from '../format/protocols'
import type { ModelSettings } from '../format/settings'

/** Where a new model starts from. It names no model, since those change monthly and the endpoint can list them. */
export interface Preset {
  title: string
  /** Suggested as the new model's ID. */
  id: string
  group: 'Hosted' | 'Self-hosted'
  settings: Omit<ModelSettings, 'model'>
  /** Shown in the empty box where the user has to give the address. */
  exampleUrl?: string
  hint?: string
}

const hosted = (id: string, title: string, settings: Preset['settings'], hint?: string): Preset => ({
  id,
  title,
  group: 'Hosted',
  settings,
  hint,
})
const local = (id: string, title: string, port: number, hint: string): Preset => ({
  id,
  title,
  group: 'Self-hosted',
  settings: { baseUrl: `http://127.0.0.1:${port}/v1` },
  hint,
})

export const PRESETS: Preset[] = [
  hosted('openai', 'OpenAI', { apiKeyEnv: 'OPENAI_API_KEY' }),
  hosted('responses', 'OpenAI Responses', { provider: 'openai-responses', apiKeyEnv: 'OPENAI_API_KEY' }),
  hosted('claude', 'Anthropic', { provider: 'anthropic', apiKeyEnv: 'ANTHROPIC_API_KEY' }),
  hosted('gemini', 'Gemini', {
    baseUrl: 'https://generativelanguage.googleapis.com/v1beta/openai',
    apiKeyEnv: 'GEMINI_API_KEY',
  }),
  hosted('deepseek', 'DeepSeek', { baseUrl: 'https://api.deepseek.com', apiKeyEnv: 'DEEPSEEK_API_KEY' }),
  hosted(
    'qwen',
    'Qwen',
    {
      baseUrl: 'https://dashscope.aliyuncs.com/compatible-mode/v1',
      apiKeyEnv: 'DASHSCOPE_API_KEY',
      extraBody: { enable_thinking: false },
    },
    'Outside mainland China the host is `dashscope-intl.aliyuncs.com`. Thinking starts switched off, in the extra body.',
  ),
  hosted('openrouter', 'OpenRouter', { baseUrl: 'https://openrouter.ai/api/v1', apiKeyEnv: 'OPENROUTER_API_KEY' }),
  {
    ...hosted(
      'azure',
      'Azure OpenAI',
      { apiKeyEnv: 'AZURE_OPENAI_API_KEY' },
      'The model’s name is that of your deployment.',
    ),
    exampleUrl: 'https://RESOURCE.openai.azure.com/openai/v1',
  },
  local('ollama', 'Ollama', 11434, 'Pull a model that supports tools.'),
  local('lm-studio', 'LM Studio', 1234, 'Start LM Studio’s local server first.'),
  local('llama-cpp', 'llama.cpp', 8080, 'Start `llama-server` with `--jinja`.'),
  local('vllm', 'vLLM', 8000, 'Start it with `--enable-auto-tool-choice` and `--tool-call-parser`.'),
  {
    id: 'custom',
    title: 'Any compatible URL',
    group: 'Self-hosted',
    settings: {},
    exampleUrl: 'https://llm.example.com/v1',
  },
]

export function baseUrlOf({ baseUrl, provider }: Preset['settings']): string {
  return baseUrl ?? protocolFactsOf({ provider }).defaultBaseUrl
}

/** Each server has its own word for it. */
export const THINKING_OFF: { title: string; extraBody: NonNullable<ModelSettings['extraBody']> }[] = [
  { title: 'Qwen on DashScope', extraBody: { enable_thinking: false } },
  { title: 'vLLM and llama.cpp', extraBody: { chat_template_kwargs: { enable_thinking: false } } },
  { title: 'Ollama', extraBody: { reasoning_effort: 'none' } },
  { title: 'DeepSeek', extraBody: { thinking: { type: 'disabled' } } },
]
