import { useEffect } from 'react'
import type { SentenceEffect, SentenceVerdict } from '#shared/coach/ablation'
import { formatInterval, formatP, points } from '#shared/compare/phrases'
import type { Interval } from '#shared/statistics/inference'
import { count } from '#shared/text'
import { rangeOf } from '../../monaco/model'
import { monaco } from '../../monaco/setup'

export const MARKS: Record<SentenceVerdict, string> = { helps: '▲', hurts: '▼', unclear: '?' }

/** What the sentence adds to the pass rate. The report holds the opposite: the change without it. */
export function gainOf({ delta, interval: [low, high] }: SentenceEffect): { delta: number; interval: Interval } {
  return { delta: -delta, interval: [-high, -low] }
}

export function describeEffect(effect: SentenceEffect): string {
  if (effect.cases === 0) return 'Not measured: no case was judged without it.'
  const { delta, interval } = gainOf(effect)
  return `Worth ${points(delta)} points (95% interval ${formatInterval(interval)}, p ${formatP(effect.p)}), for about ${count(effect.tokens, 'token')}.`
}

/** Marks each sentence with its verdict, by underline and sign as well as colour. */
export function useSentenceMarks(
  model: monaco.editor.ITextModel,
  effects: SentenceEffect[],
  chosen?: SentenceEffect,
): void {
  useEffect(() => {
    if (model.isDisposed()) return
    const decorations = effects.map((effect): monaco.editor.IModelDeltaDecoration => {
      const { verdict, range, tokens } = effect
      // No-break spaces keep a label on one line.
      const label = `${MARKS[verdict]} ${points(gainOf(effect).delta)} points · ${count(tokens, 'token')}`.replaceAll(
        ' ',
        '\u00a0',
      )
      return {
        range: rangeOf(model, ...range),
        options: {
          inlineClassName: `sentence sentence-${verdict}${effect === chosen ? ' sentence-chosen' : ''}`,
          hoverMessage: { value: `**${verdict}**. ${describeEffect(effect)}` },
          stickiness: monaco.editor.TrackedRangeStickiness.NeverGrowsWhenTypingAtEdges,
          after: {
            content: `\u00a0${label}\u00a0`,
            inlineClassName: `sentence-label sentence-${verdict}`,
            cursorStops: monaco.editor.InjectedTextCursorStops.Left,
          },
        },
      }
    })
    const ids = model.deltaDecorations([], decorations)
    return () => void (model.isDisposed() || model.deltaDecorations(ids, []))
  }, [model, effects, chosen])
}
