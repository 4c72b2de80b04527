import type { Json } from '../json'
import { moveInExpected, topLevelMoves } from './parameters'

export function renameArguments<T extends Json | undefined>(args: T, names: Record<string, string>): T {
  return moveInExpected(args, topLevelMoves(names))
}
