import { Check, Copy, FileCode, FileDiff, PencilLine, Scale, Trash2 } from 'lucide-react'
import { applyVariantToSource } from '../../state/apply'
import { openPage } from '../../state/navigation'
import { currentProject } from '../../state/project'
import { adoptVariant, askToRenameVariant, deleteVariant, duplicateVariant } from '../../state/variants'
import type { MenuItems } from '../../ui/menu'
import { setUpComparison } from '../compare/actions'

export function variantMenu(name: string): MenuItems {
  return () => [
    { label: 'Compare…', icon: Scale, run: () => setUpComparison({ variants: [name] }) },
    { label: 'Adopt', icon: Check, run: () => adoptVariant(name) },
    {
      label: 'Apply to source…',
      icon: FileDiff,
      isDisabled: !currentProject().links,
      run: () => applyVariantToSource(name),
    },
    'separator',
    { label: 'Rename…', icon: PencilLine, shortcut: 'F2', run: () => askToRenameVariant(name) },
    { label: 'Duplicate', icon: Copy, run: () => duplicateVariant(name) },
    { label: 'Edit as YAML', icon: FileCode, run: () => openPage({ kind: 'file', id: `variants/${name}.yaml` }) },
    'separator',
    { label: 'Delete', icon: Trash2, isDanger: true, run: () => deleteVariant(name) },
  ]
}
