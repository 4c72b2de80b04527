// Many tools describe their parameters in their own description, as a Python docstring does.
import { sentencesOf } from '../language/sentences'
import { escapeRegExp } from '../text'

/** As in `city (str): …`, `- city: …` and `:param city: …`, with the indented lines that follow. */
function entryOf(description: string, name: string): string | undefined {
  const opener = String.raw`(?:[-*•] +|[:@]param +(?:\S+ +)??)?`
  const label = String.raw`[*\x60]*${name}[*\x60]* *(?:[(（].*?[)）] *)?(?:[:：]|[-–] )`
  const entry = new RegExp(String.raw`^([ \t]*)${opener}${label}(.*(?:\n\1[ \t]+\S.*)*)`, 'm')
  return entry.exec(description)?.[2]!.trim().replace(/\s+/g, ' ')
}

/** The first value that an example call gives it. */
function exampleOf(description: string, name: string): string | undefined {
  const argument = new RegExp(String.raw`(?<!\w)${name}(?: ?=|["']:) ?\[?("[^"\n]+"|'[^'\n]+'|-?\d[\d.]*)`)
  const value = argument.exec(description)?.[1]
  return value && `For example, ${value}.`
}

/** What a tool's description says of one of its parameters. `others` are the names of the rest. */
export function toldOf(description: string, name: string, others: string[]): string {
  const escaped = escapeRegExp(name)
  const names = (text: string, key: string): boolean =>
    new RegExp(`(?<![\\w-])${escapeRegExp(key)}s?(?![\\w-])`, 'i').test(text)
  // The first sentence is about the tool, and one that names two parameters may lend one the other's values.
  const remarks = sentencesOf(description)
    .slice(1)
    .map(({ text }) => text)
    .filter((text) => names(text, name) && !others.some((other) => names(text, other)))
  const example = exampleOf(description, escaped)
  const told = entryOf(description, escaped) ?? remarks.filter((text) => !exampleOf(text, escaped)).join(' ')
  return [told, example].filter(Boolean).join(' ')
}
