export default function multiply({ a, b }: Args): number {
  return a * b
}
