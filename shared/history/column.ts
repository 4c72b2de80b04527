import { z } from 'zod'
import { modelLabel } from '../format/settings'
import { BASE_VARIANT } from '../format/variant'
import type { RunRecord } from '../runs/record'

/** One model under one variant. A run's columns stand side by side, and are never pooled. */
export const columnSchema = z.object({ model: z.string(), variant: z.string() })

export type Column = z.infer<typeof columnSchema>

export function columnsOf({ options }: Pick<RunRecord, 'options'>): Column[] {
  return options.models.flatMap((model) => options.variants.map((variant) => ({ model, variant })))
}

export function isInColumn(item: Column, column: Column): boolean {
  return item.model === column.model && item.variant === column.variant
}

export function columnLabel({ model, variant }: Column): string {
  return variant === BASE_VARIANT ? modelLabel(model) : `${modelLabel(model)}, variant ${variant}`
}
