import { escapeText, type Quoting } from '../text/literal'

const ESCAPES = /\\(?:u\{\w+\}|u\w{4}|x\w{2}|\r\n|[^])|\r\n/

/** `mark` is a quote or a backtick. JSON's strings are those with double quotes. */
export function scriptQuoting(mark: string): Quoting {
  const isTemplate = mark === '`'
  const special = isTemplate ? /`|\$(?=\{)/g : new RegExp(mark, 'g')
  return {
    escapes: ESCAPES,
    spansLines: isTemplate,
    encode: (text) => escapeText(text, special, isTemplate),
    quote: (text) => mark + escapeText(text, special, false) + mark,
  }
}
