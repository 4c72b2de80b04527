export default function subtract({ minuend, subtrahend }: Args): number {
  return minuend - subtrahend
}
