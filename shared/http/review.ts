import { messageOf } from '../errors'
import type { HttpBody } from '../format/tool'
import { buildRequest, placeholdersIn } from './request'

interface HttpReview {
  /** Why no call could be sent. */
  urlMistake?: string
  /** Parameters that the request leaves out. */
  unsent: string[]
  /** Placeholders that name no parameter. */
  unknown: string[]
}

/** What the form can tell of a body without sending anything. */
export function reviewHttp(http: HttpBody, parameters: string[]): HttpReview {
  const used = placeholdersIn([http.url, http.query ?? null, http.headers ?? null, http.body ?? null])
  const parameterOf = (path: string): string => (parameters.includes(path) ? path : path.split(/[.[]/)[0]!)
  return {
    urlMistake: urlMistakeOf(http.url),
    unsent: parameters.filter((name) => !used.some((path) => parameterOf(path) === name)),
    unknown: used.filter((path) => !parameters.includes(parameterOf(path))),
  }
}

function urlMistakeOf(url: string): string | undefined {
  const args = Object.fromEntries(placeholdersIn(url).map((path) => [path, 'x']))
  try {
    // A variable at the very start may hold the scheme, the host and the start of the path.
    buildRequest({ url }, args, () => (url.startsWith('{{') ? 'https://host.example/' : 'x'))
    return undefined
  } catch (error) {
    return messageOf(error)
  }
}
