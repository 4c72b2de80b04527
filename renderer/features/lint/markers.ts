import { useEffect } from 'react'
import type { TextRange } from '#shared/language/sentences'
import type { Finding } from '#shared/lint/finding'
import { reasonOf } from '#shared/lint/rules'
import { rangeOf } from '../../monaco/model'
import { monaco } from '../../monaco/setup'
import { quickFix, waysToTurnOff } from './actions'

const OWNER = 'lint'
const RUN_ACTION = 'lint.runAction'
const SEVERITIES = {
  error: monaco.MarkerSeverity.Error,
  warning: monaco.MarkerSeverity.Warning,
  hint: monaco.MarkerSeverity.Hint,
}

const marked = new WeakMap<monaco.editor.ITextModel, { finding: Finding; range: monaco.Range }[]>()

monaco.editor.registerCommand(RUN_ACTION, (_, run: () => void) => run())
monaco.languages.registerCodeActionProvider(['plaintext', 'json'], {
  provideCodeActions(model, selection) {
    const here = (marked.get(model) ?? []).filter(({ range }) =>
      monaco.Range.areIntersectingOrTouching(range, selection),
    )
    const fixes = here.flatMap(({ finding }) =>
      finding.fix ? [{ label: finding.fix.title.replaceAll('`', ''), run: () => quickFix(finding) }] : [],
    )
    // The switch for this tool comes first, and is enough here.
    const switches = new Map(here.map(({ finding }) => [finding.rule, waysToTurnOff(finding)[0]!]))
    const actions = [...fixes, ...switches.values()].map(({ label, run }, index) => ({
      title: label,
      kind: 'quickfix',
      isPreferred: index < fixes.length,
      command: { id: RUN_ACTION, title: label, arguments: [run] },
    }))
    return { actions, dispose() {} }
  },
})

/** Underlines findings in an editor, and offers their actions there. */
export function useMarkers(
  model: monaco.editor.ITextModel,
  findings: Finding[],
  locatorFor: (text: string) => (finding: Finding) => TextRange,
): void {
  useEffect(() => {
    if (model.isDisposed()) return
    const mark = (): void => {
      const locate = locatorFor(model.getValue())
      const places = findings.map((finding) => ({ finding, range: rangeOf(model, ...locate(finding)) }))
      marked.set(model, places)
      const markers = places.map(({ finding: { rule, severity, message }, range }) => ({
        ...range.toJSON(),
        severity: SEVERITIES[severity],
        message: `${message}\n${reasonOf(rule)}`.replaceAll('`', ''),
        code: rule,
      }))
      monaco.editor.setModelMarkers(model, OWNER, markers)
    }
    mark()
    // A change of layout alone moves the text and leaves the findings as they are.
    const listener = model.onDidChangeContent(mark)
    return () => listener.dispose()
  }, [model, findings, locatorFor])
}
