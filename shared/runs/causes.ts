type Layer = 'reply' | 'choice' | 'arguments' | 'tool' | 'answer'

/** In order of precedence within one model turn. */
export const CAUSES = {
  truncated: { layer: 'reply', title: 'Reply cut off' },
  'empty-reply': { layer: 'reply', title: 'Empty reply' },
  'call-as-text': { layer: 'reply', title: 'Call written as text' },
  'malformed-call': { layer: 'reply', title: 'Malformed call' },
  'unknown-tool': { layer: 'choice', title: 'Unknown tool' },
  loop: { layer: 'choice', title: 'Kept calling' },
  'no-call': { layer: 'choice', title: 'No call' },
  'wrong-tool': { layer: 'choice', title: 'Wrong tool' },
  'invalid-args': { layer: 'arguments', title: 'Invalid arguments' },
  'missing-call': { layer: 'choice', title: 'Missing call' },
  'extra-call': { layer: 'choice', title: 'Extra call' },
  'wrong-args': { layer: 'arguments', title: 'Wrong arguments' },
  'wrong-order': { layer: 'choice', title: 'Wrong order' },
  'tool-error': { layer: 'tool', title: 'Tool failed' },
  'wrong-result': { layer: 'tool', title: 'Wrong result' },
  'wrong-answer': { layer: 'answer', title: 'Wrong answer' },
} as const satisfies Record<string, { layer: Layer; title: string }>

export type Cause = keyof typeof CAUSES

export const CAUSE_ORDER = Object.keys(CAUSES) as Cause[]

export const LAYER_TITLES: Record<Layer, string> = {
  reply: 'Reply',
  choice: 'Choice of tool',
  arguments: 'Arguments',
  tool: 'Tool',
  answer: 'Answer',
}
