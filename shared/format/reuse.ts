import { mapValues, own } from '../json'
import { toJson } from '../json-text'
import type { Project } from './project'

// Compared as text, since the order of a schema's properties reaches the model.
function reuse<T>(previous: T | undefined, next: T): T {
  return previous === next || toJson(previous) === toJson(next) ? (previous as T) : next
}

/** `next`, holding the very objects of `previous` wherever they are equal, so that views and caches of them stay. */
export function reuseEqualParts(previous: Project, next: Project): Project {
  const reuseAll = <T>(old: Record<string, T>, fresh: Record<string, T>, pick = reuse<T>): Record<string, T> => {
    const merged = mapValues(fresh, (value, key) => pick(own(old, key), value))
    const [oldValues, values] = [Object.entries(old).flat(), Object.entries(merged).flat()]
    return oldValues.length === values.length && values.every((value, index) => value === oldValues[index])
      ? old
      : merged
  }
  return {
    ...next,
    settings: reuse(previous.settings, next.settings),
    tools: reuseAll(previous.tools, next.tools),
    variants: reuseAll(previous.variants, next.variants),
    sources: reuse(previous.sources, next.sources),
    ...(next.imports && { imports: reuse(previous.imports, next.imports) }),
    ...(next.links && { links: reuse(previous.links, next.links) }),
    ...(next.sourceChanges && { sourceChanges: reuse(previous.sourceChanges, next.sourceChanges) }),
    problems: reuse(previous.problems, next.problems),
    suites: reuseAll(previous.suites, next.suites, (old = [], cases) => {
      const byId = new Map(old.map((testCase) => [testCase.id, testCase]))
      const merged = cases.map((testCase) => reuse(byId.get(testCase.id), testCase))
      return merged.length === old.length && merged.every((testCase, index) => testCase === old[index]) ? old : merged
    }),
  }
}
