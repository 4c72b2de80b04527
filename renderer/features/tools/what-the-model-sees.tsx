import { Copy } from 'lucide-react'
import type { ReactNode } from 'react'
import { modelLabel } from '#shared/format/settings'
import type { ToolProps } from '../../app/feature'
import { CodeEditor } from '../../monaco/code-editor'
import { useQuery } from '../../state/query'
import { useModels } from '../../state/results'
import { Button } from '../../ui/button'
import { Notice } from '../../ui/notice'
import { Prose } from '../../ui/text'
import { copyText } from '../../ui/toast'

export function WhatTheModelSees({ id, tool }: ToolProps): ReactNode {
  const [model = ''] = useModels()
  const { data: text = '', error } = useQuery('tool.asSent', { id, model }, tool)
  if (error) return <Notice tone="danger">{error}</Notice>
  return (
    <>
      <CodeEditor label="What the model sees" language="json" value={text} />
      <div className="row">
        <p className="grow muted small">
          <Prose text={`The exact entry in the \`tools\` of a request to ${modelLabel(model)}.`} />
        </p>
        <Button isSmall variant="ghost" icon={Copy} onClick={() => copyText(text)}>
          Copy
        </Button>
      </div>
    </>
  )
}
