import { format as strictFormats } from '@cfworker/json-schema'
import { patternProblem } from './patterns'

type Check = (text: string) => boolean

const strict = (name: string, text: string): boolean => strictFormats[name]!(text)
/** Text beyond ASCII is allowed wherever a letter is. */
const asLetters = (text: string): string => text.replace(/[^\0-\x7f\s]/gu, 'x')
const withZone = (text: string): string => {
  const [, clock, seconds = ':00', hours = 'Z', minutes = '00'] =
    /^(.*?\d\d:\d\d)(:\d\d(?:\.\d+)?)?(?:z|([+-]\d\d):?(\d\d)?)?$/i.exec(text) ?? []
  return clock ? `${clock}${seconds}${hours === 'Z' ? hours : `${hours}:${minutes}`}` : text
}

/** The formats in which the validator refuses values that people, Pydantic and browsers all take. */
export const LENIENT_FORMATS: Record<string, Check> = {
  url: (text) => /^[a-z][a-z\d+.-]*:\/\/[^\s/?#]\S*$/i.test(text),
  uri: (text) => /^[a-z][a-z\d+.-]*:\S*$/i.test(text),
  'uri-reference': (text) => !/\s/.test(text),
  email: (text) => strict('email', asLetters(text)),
  hostname: (text) => strict('hostname', asLetters(text).replaceAll('_', 'x').replace(/\.$/, '')),
  time: (text) => strict('time', withZone(text)),
  // With no zone it names no moment, and services refuse it.
  'date-time': (text) => /:\d\d(\.\d+)?[z+-]/i.test(text) && strict('date-time', withZone(text)),
  duration: (text) => /^-?P(?=.)(?:\d+(?:[.,]\d+)?[YMWD]){0,4}(?:T(?:\d+(?:[.,]\d+)?[HMS]){1,3})?$/.test(text),
  regex: (text) => patternProblem(text) === undefined,
}
