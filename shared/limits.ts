const MEGABYTE = 1024 * 1024

export const LIMITS = {
  tools: 5_000,
  cases: 100_000,
  fileBytes: 32 * MEGABYTE,
  nesting: 64,
  resultBytes: 16 * MEGABYTE,
  replyBytes: 16 * MEGABYTE,
} as const

export function megabytes(bytes: number): string {
  return `${bytes / MEGABYTE} MB`
}
