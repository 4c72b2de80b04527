import type { Command } from 'commander'

export function registerCoach(_program: Command): void {}
