import { requestOf } from '../../format/case'
import { PATTERNS } from '../../fix-first/fault'
import { passagesOf } from '../wording'
import { describeBlank, describeChoosing } from './first-words'
import { PARAMETER_RULES } from './parameter-rules'
import { Language, type Subject } from './subject'
import { TOOL_RULES } from './tool-rules'

const ABOUT_WHEN = ['presence', 'absence', 'place']

/** A text as its author or a proposer wrote it, and the sentence that each rule has added. */
export interface Draft {
  written: string
  sentences: Record<string, string>
}

/** Undefined where the texts have no words. A Chinese example does not make an English sentence Chinese. */
function isMostlyChinese(texts: string[]): boolean | undefined {
  const text = texts.join(' ')
  const [han, words] = [/\p{Script=Han}/gu, /(?:(?!\p{Script=Han})\p{L})+/gu].map(
    (each) => text.match(each)?.length ?? 0,
  )
  return han! + words! === 0 ? undefined : han! > words! && !/[\p{Script=Hiragana}\p{Script=Katakana}]/u.test(text)
}

/** That of the text itself. Where it is too short to tell: that of the tool, of all tools, or of the requests. */
function languageOf({ tools, tool, cases }: Subject, written: string): Language {
  const textsOf = (ids: string[]): string[] => ids.flatMap((id) => passagesOf(tools[id]!).map(({ text }) => text))
  const isTelling = /\p{Script=Han}|\p{L} \p{L}/u.test(written)
  return new Language(
    isMostlyChinese(isTelling ? [written] : textsOf([tool])) ??
      isMostlyChinese(textsOf(Object.keys(tools))) ??
      isMostlyChinese(cases.map(requestOf)) ??
      false,
  )
}

export function firstDraft(subject: Subject): Draft {
  const language = languageOf(subject, '')
  const absence = describeChoosing(subject, language)
  return { written: describeBlank(subject, language), sentences: absence ? { absence } : {} }
}

export function textOfDraft(subject: Subject, { written, sentences }: Draft): string {
  const language = languageOf(subject, written)
  const added = language.sentences(...Object.values(sentences))
  const head = written.trimEnd()
  if (!head || !added) return added || written
  if (head.includes('\n')) return `${head}\n${added}`
  return language.sentences(/[.!?;:。！？；：]["'”’)）]?$/.test(head) ? head : head + language.say('.', '。'), added)
}

/**
 * The draft with the next phrasing of each rule whose faults are still there. `turns` counts each rule's phrasings so
 * far, and is moved on. Undefined where the rules have nothing more to say.
 */
export function rewordByRules(
  subject: Subject,
  draft: Draft,
  turns: Map<string, number>,
): { draft: Draft; reason: string } | undefined {
  const language = languageOf(subject, draft.written)
  const offers = Object.entries(subject.parameter === null ? TOOL_RULES : PARAMETER_RULES).flatMap(([name, rule]) => {
    const [open, earlier] = [subject.open, subject.earlier].map((blames) =>
      blames.filter(({ pattern }) => rule.patterns.includes(pattern!)),
    )
    if (open!.length === 0) return []
    const faults = [...open!, ...earlier!.filter((fault) => !open!.some((other) => other.case === fault.case))]
    const phrasings = rule.phrase(subject, faults, language, draft.sentences[name]).filter((each) => !!each) as string[]
    // A rule that has run through its list may still say something new, from the faults that are left.
    const sentence = phrasings
      .slice(Math.min(turns.get(name) ?? 0, phrasings.length - 1))
      .find((each) => ![draft.written, ...subject.tried].some((text) => text.includes(each)))
    return sentence ? { name, sentence, open: open!, cases: new Set(open!.map((fault) => fault.case)).size } : []
  })
  // A rare fault gets no sentence beside those of far commoner ones.
  const most = Math.max(...offers.map(({ cases }) => cases))
  const chosen = offers.filter(({ cases }) => cases === most || cases > Math.max(1, most / 4))
  if (chosen.length === 0) return undefined
  for (const { name } of chosen) turns.set(name, (turns.get(name) ?? 0) + 1)
  const patterns = new Set(chosen.flatMap(({ open }) => open.map(({ pattern }) => PATTERNS[pattern!].toLowerCase())))
  const sentences = { ...draft.sentences, ...Object.fromEntries(chosen.map(({ name, sentence }) => [name, sentence])) }
  // A sentence on when to set a parameter cannot be all that is said of it.
  const isBare = !draft.written.trim() && Object.keys(sentences).every((name) => ABOUT_WHEN.includes(name))
  const written = isBare ? describeBlank(subject, language) : draft.written
  return { draft: { written, sentences }, reason: `By rule: ${[...patterns].join(', ')}.` }
}
