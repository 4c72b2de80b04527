import { definitionOf, type Definition, type Tool } from '../format/tool'
import { mapValues } from '../json'
import { toJson } from '../json-text'
import { sum } from '../numbers'

/** Offline estimates. Each provider has a vocabulary and a layout for tools of its own, so none is exact. */
interface TokenEstimator {
  ofText(text: string): number
  /** The definition as compact JSON. */
  ofDefinition(definition: Definition): number
}

/** Merging takes quadratic time in the length of a word, so an endless one is counted in pieces. */
const LONG_RUN = /(\p{L}{64}|[^\p{L}\p{N}]{64})/u

let loading: Promise<TokenEstimator> | undefined

/** The first call reads the o200k vocabulary, which is slow. */
export function loadTokenEstimator(): Promise<TokenEstimator> {
  return (loading ??= load())
}

async function load(): Promise<TokenEstimator> {
  const [{ Tiktoken }, ranks] = await Promise.all([import('js-tiktoken/lite'), import('js-tiktoken/ranks/o200k_base')])
  const encoding = new Tiktoken(ranks.default)
  // With no special tokens allowed or refused, "<|endoftext|>" in a description is plain text.
  const ofText = (text: string): number =>
    sum(text.split(LONG_RUN).map((piece) => encoding.encode(piece, [], []).length))
  return { ofText, ofDefinition: (definition) => ofText(toJson(definition)) }
}

/** The estimate for each tool, by ID. */
export async function estimateTools(tools: Record<string, Tool>): Promise<Record<string, number>> {
  const { ofDefinition } = await loadTokenEstimator()
  return mapValues(tools, (tool, id) => ofDefinition(definitionOf(id, tool)))
}
