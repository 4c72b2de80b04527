export default function power({ base, exponent }: Args): number {
  const result = base ** exponent
  if (!Number.isFinite(result)) throw new Error('The result is too large, or is not a real number.')
  return result
}
