import { isAbsolute } from 'node:path'
import type { McpServer } from '#shared/format/settings'
import { mapValues } from '#shared/json'

const NAME_OF_A_KEY =
  /key|token|secret|passw|credential|cookie|signature|auth(?!or\b)|(?:^|[^a-z])(?:pass|pwd|pat|sig|dsn)(?![a-z])/i
/** What stands under such a name and is no key: a switch, a limit, a file's path or a variable. */
const NOT_A_KEY = /^(?:true|false|\d{0,5}|(?:~|\.{1,2}|[A-Z]:)?[\\/][\w .\\/-]*\.\w{2,5})$|\{\{/i
const PASSWORD_IN_URL = /(?<=:\/\/[^\s/:@]*:)[^\s/{}]+(?=@)/g
/** As in `--token=…`, `?key=…`, `Password=…;` and `"Authorization": "Bearer …"`. */
const NAMED_VALUE = /(?<![\w{.-])([\w-]+)("?(?:=|: ?)"?(?:(?:Bearer|Basic|Token) )?)(?!\/\/)([^\s"&;?]+)/gi
const WORD = /(?<![\w.{-])[\w-]{16,}(?:\.[\w-]{10,})*=*/g
/** Known prefixes, a UUID, or a long run that mixes letters and digits. */
const SHAPE_OF_A_KEY =
  /^(?:[spr]k[-_]|gh[pousr]_|github_pat_|glpat-|xox.-)|[\da-f]{8}(?:-[\da-f]{4}){3}-|(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{16}/i

/** The settings with `{{env.NAME}}` in place of each key that is written out. `variableFor` gives the name. */
export function withoutKeys(server: McpServer, variableFor: (hint: string, key: string) => string): McpServer {
  const placeholder = (hint: string, key: string): string => `{{env.${variableFor(hint, key)}}}`
  const isKey = (name: string, value: string): boolean => NAME_OF_A_KEY.test(name) && !NOT_A_KEY.test(value)
  const hide = (text: string, name = ''): string => {
    const [, scheme = '', value = ''] = /^((?:Bearer|Basic|Token) )?(.*)$/is.exec(text)!
    if (isKey(name, value)) return scheme + placeholder(name, value)
    if (isAbsolute(text)) return text
    return text
      .replace(PASSWORD_IN_URL, (password) => placeholder('PASSWORD', password))
      .replace(NAMED_VALUE, (all, inner: string, between: string, key: string) =>
        isKey(inner, key) ? inner + between + placeholder(inner, key) : all,
      )
      .replace(WORD, (word) => (SHAPE_OF_A_KEY.test(word) ? placeholder(name || 'KEY', word) : word))
  }
  const { url, args, env, headers } = server
  const flagBefore = (index: number): string =>
    args![index]!.startsWith('-') ? '' : (/^--?[\w-]+$/.exec(args![index - 1] ?? '')?.[0] ?? '')
  return {
    ...server,
    // The host is no key, however random it looks.
    ...(url && {
      url: url.replace(
        /^(.*?\/\/)([^/?@]*@)?([^/?]*)(.*)/s,
        (_, start, user = '', host, rest) => hide(start + user) + host + hide(`.${rest}`).slice(1),
      ),
    }),
    ...(args && { args: args.map((word, index) => hide(word, flagBefore(index))) }),
    ...(env && { env: mapValues(env, hide) }),
    ...(headers && { headers: mapValues(headers, hide) }),
  }
}
