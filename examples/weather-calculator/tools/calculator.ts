export default function calculator({ a, operator, b }: Args): number {
  if (operator === '/' && b === 0) throw new Error('Cannot divide by zero. Ask for a divisor other than 0.')
  const results: Record<string, number> = { '+': a + b, '-': a - b, '*': a * b, '/': a / b }
  // Twelve digits hide the noise of binary fractions: 28.1 - 25.3 is 2.8.
  return Number(results[operator].toPrecision(12))
}
