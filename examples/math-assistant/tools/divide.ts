export default function divide({ dividend, divisor }: Args): number {
  if (divisor === 0) throw new Error('Cannot divide by zero. Ask for a divisor other than 0.')
  return dividend / divisor
}
