/** Keeps a user's or a model's text from being read as Markdown or HTML. */
export function escapeMarkdown(text: string): string {
  return text.replace(/[\\`*_[\]<>|&~#]/g, '\\$&').replace(/\s+/g, ' ')
}

/** Names in backticks become bold text, not code spans: a name may itself hold a backtick. */
export function markdownSentence(text: string): string {
  return escapeMarkdown(text).replace(/\\`(.+?)\\`/g, '**$1**')
}

/** Empty where there are no rows. */
export function markdownTable(head: string[], rows: string[][]): string {
  const lines = [head.map(escapeMarkdown), head.map(() => '---'), ...rows.map((row) => row.map(escapeMarkdown))]
  return rows.length > 0 ? lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n') : ''
}

/** Indented, so that nothing in the text can close the block. */
export function markdownBlock(lines: string[]): string {
  return lines.map((line) => `    ${line.replace(/[\r\n]/g, ' ')}`).join('\n')
}
