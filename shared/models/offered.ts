import type { ModelSettings, Settings } from '../format/settings'
import { own } from '../json'
import { localModelName } from './notices'

/** An openly licensed model that calls tools in English and Chinese, from its maker's own repository. */
export interface OfferedModel {
  id: string
  title: string
  model: string
  summary: string
  licence: string
  bytes: number
  /** The weights, and room for the default context. */
  memoryGigabytes: number
  isTooSmallToWrite?: true
  settings?: Partial<ModelSettings>
}

/** Thinking would take minutes a trial without a graphics card. */
const NO_THINKING = { extraBody: { chat_template_kwargs: { enable_thinking: false } } }

export const OFFERED_MODELS: OfferedModel[] = [
  {
    id: 'granite-4.0-350m',
    title: 'Granite 4.0 350M',
    model: 'hf:ibm-granite/granite-4.0-350m-GGUF/granite-4.0-350m-Q8_0.gguf',
    summary: 'By IBM. Quick on any machine, and good for a first try. Too small to write cases.',
    licence: 'Apache 2.0',
    bytes: 378_138_016,
    memoryGigabytes: 1,
    isTooSmallToWrite: true,
  },
  {
    id: 'qwen3-4b',
    title: 'Qwen3 4B',
    model: 'hf:Qwen/Qwen3-4B-GGUF/Qwen3-4B-Q4_K_M.gguf',
    summary: 'By Alibaba. Makes fewer mistakes, is strong in Chinese, and can write cases.',
    licence: 'Apache 2.0',
    bytes: 2_497_280_256,
    memoryGigabytes: 6,
    settings: NO_THINKING,
  },
  {
    id: 'qwen3-8b',
    title: 'Qwen3 8B',
    model: 'hf:Qwen/Qwen3-8B-GGUF/Qwen3-8B-Q4_K_M.gguf',
    summary: 'By Alibaba. The nearest to a hosted model. Slow without a graphics card.',
    licence: 'Apache 2.0',
    bytes: 5_027_783_488,
    memoryGigabytes: 8,
    settings: NO_THINKING,
  },
]

export function offerOf(model: string): OfferedModel | undefined {
  return OFFERED_MODELS.find((offer) => offer.model === model)
}

/** False for the built-in models, and for one that is known to be too small to write cases or descriptions. */
export function canWrite({ models }: Settings, id: string): boolean {
  const model = own(models, id)?.model
  return model !== undefined && !offerOf(model)?.isTooSmallToWrite
}

/** What a project needs to run this file. The ID is the model's name, since results are labelled with it. */
export function localEntry(model: string): { id: string; settings: ModelSettings } {
  const offer = offerOf(model)
  return {
    id: offer?.id ?? localModelName(model),
    settings: { provider: 'local', model, ...offer?.settings },
  }
}
