import type { Command } from 'commander'

export function registerCompare(_program: Command): void {}
