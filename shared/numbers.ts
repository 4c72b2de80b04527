export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0)
}

/** Zero for no values. */
export function mean(values: readonly number[]): number {
  return sum(values) / Math.max(1, values.length)
}

/** A number as people type it, with every digit of a long integer. Full-width digits count. */
export function parseNumber(text: string): number | bigint | undefined {
  const plain = text.normalize('NFKC').trim()
  const value = Number(plain)
  if (/^[+-]?\d+(\.0*)?$/.test(plain) && !Number.isSafeInteger(value)) return BigInt(plain.split('.')[0]!)
  return plain !== '' && Number.isFinite(value) ? value : undefined
}

/** Why a text such as `1.23457E+18` cannot be an ID: it is how a spreadsheet shows one whose digits it has dropped. */
export function whyRounded(text: string): string | undefined {
  const [, decimals = '', exponent = 0] = /^-?\d[.,](\d+)E\+(\d\d)$/i.exec(text.trim()) ?? []
  if (Number(exponent) < 11 || decimals.length >= Number(exponent)) return undefined
  return `${text.trim()} has lost digits, as a long number does in a spreadsheet. Give all of its digits.`
}
