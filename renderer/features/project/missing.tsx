import { FileQuestion } from 'lucide-react'
import type { ReactElement } from 'react'
import { openProblem } from '../../state/navigation'
import { useProject } from '../../state/project'
import { Button } from '../../ui/button'
import { Empty } from '../../ui/notice'

/** In place of the page of an item that is gone, or whose file has a mistake. */
export function Missing({ noun, id, file }: { noun: string; id: string; file?: string }): ReactElement {
  const problem = useProject(({ problems }) => problems.find((other) => other.file === file))
  if (!problem)
    return (
      <Empty
        icon={FileQuestion}
        title={`There is no ${noun} “${id}”`}
        hint="It was renamed or deleted, or its file has a mistake. Pick another in the sidebar."
      />
    )
  return (
    <Empty
      icon={FileQuestion}
      title={`${problem.file} has a mistake`}
      hint={`Line ${problem.line}: ${problem.message}`}
    >
      <Button variant="primary" onClick={() => openProblem(problem)}>
        Open the file
      </Button>
    </Empty>
  )
}
