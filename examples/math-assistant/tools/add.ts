export default function add({ input }: Args): number {
  const numbers = input.match(/-?\d+(\.\d+)?/g) ?? []
  if (numbers.length === 0) throw new Error('The text holds no numbers. Write them as digits, such as "12 and 30".')
  return numbers.reduce((sum, number) => sum + Number(number), 0)
}
