import type { RunRequest } from './options'

/** For each runner, the POSIX command line that runs its share of the request. */
export function shardCommands(request: RunRequest, total: number): string[] {
  const { models = [], tags = [], repeats, firstTurn, maxRequests } = request
  const flags = [
    ...models.map((id) => `--model=${quoted(id)}`),
    ...tags.map((tag) => `--tag=${quoted(tag)}`),
    repeats && `--repeats=${repeats}`,
    firstTurn && '--first-turn',
    maxRequests && `--max-requests=${maxRequests}`,
  ].filter(Boolean)
  return Array.from({ length: total }, (_, position) =>
    ['callsheet run', ...flags, `--shard=${position + 1}/${total}`, `--json > shard-${position + 1}.json`].join(' '),
  )
}

function quoted(word: string): string {
  return /^[\p{L}\p{N}_.:/-]+$/u.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`
}
