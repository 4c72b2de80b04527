import { useState, type ReactElement } from 'react'
import { caseEdit, toolEdit } from '#shared/format/edits'
import { casesExpecting, findCase } from '#shared/format/project'
import { bodyKindOf, withoutBody, type Fixture } from '#shared/format/tool'
import { jsonEqual, own, withValueAt } from '#shared/json'
import { exactly } from '#shared/matchers/matcher-syntax'
import type { ToolCall } from '#shared/runs/transcript'
import { edit } from '../../state/editing'
import { currentProject, remember } from '../../state/project'
import { showDialog } from '../../ui/ask'
import { Button } from '../../ui/button'
import { Dialog } from '../../ui/dialog'
import { Field, Select } from '../../ui/fields'

const THE_TOOL = ''

function withCall(fixtures: Fixture[] = [], { args, result = null, error }: ToolCall): Fixture[] {
  const when = exactly(args)
  return [
    { when, ...(error === undefined ? { result } : { error }) },
    ...fixtures.filter((other) => !jsonEqual(other.when, when)),
  ]
}

/** Keeps what a call returned. A tool has one body, so for a live one the user says where the fixture goes. */
export async function saveAsFixture(id: string, call: ToolCall, caseId?: string): Promise<void> {
  const kind = bodyKindOf(own(currentProject().tools, id) ?? {})
  const isLive = kind !== undefined && kind !== 'fixtures'
  const target = isLive
    ? await showDialog<string | null>((close) => <TargetDialog id={id} kind={kind} caseId={caseId} close={close} />)
    : THE_TOOL
  const project = currentProject()
  const tool = own(project.tools, id)
  if (target === null || !tool) return
  if (target === THE_TOOL) {
    if (isLive) remember(`body:${id}:${kind}`, tool[kind])
    const after = { ...withoutBody(tool), fixtures: withCall(tool.fixtures, call) }
    return void edit('Save as fixture', [toolEdit(project, id, after)], {
      announce: `Saved as a fixture of \`${id}\`.`,
    })
  }
  const { testCase } = findCase(project, target)!
  const after = withValueAt(testCase, ['fixtures', id], withCall(own(testCase.fixtures, id), call))
  edit('Save as fixture', [caseEdit(project, target, after)], {
    announce: `Saved as a fixture in the case \`${target}\`.`,
  })
}

function TargetDialog({
  id,
  kind,
  caseId,
  close,
}: {
  id: string
  kind: string
  caseId?: string
  close: (target: string | null) => void
}): ReactElement {
  const expecting = casesExpecting(currentProject(), id).map((testCase) => testCase.id)
  const cases = [
    ...new Set(caseId !== undefined && findCase(currentProject(), caseId) ? [caseId, ...expecting] : expecting),
  ]
  const [target, setTarget] = useState(cases[0] ?? THE_TOOL)
  const options = [
    ...cases.map((value) => ({ value, label: `The case ${value}` })),
    { value: THE_TOOL, label: 'The tool itself' },
  ]
  const hint =
    target === THE_TOOL
      ? `Fixtures then take the place of its ${kind} body. You can switch back on the Body tab.`
      : `That case then uses fixtures, and all others still use the ${kind} body.`
  return (
    <Dialog
      title="Save as fixture"
      footer={
        <Button variant="primary" type="submit">
          Save
        </Button>
      }
      onClose={() => close(null)}
      onSubmit={() => close(target)}
    >
      <Field label="Keep this result in" hint={hint}>
        <Select value={target} options={options} onChange={setTarget} />
      </Field>
    </Dialog>
  )
}
