// With no `reset`, one trial that writes would cost a whole comparison its verdict, so some cases run no tool.
import { expectedTools, type Case } from '../format/case'
import { mayWrite } from '../format/effects'
import { linkOf } from '../format/link'
import type { Project } from '../format/project'
import { mapValues, own } from '../json'
import { memoize } from '../maps'
import { count } from '../text'

/** Against a git ref, any tool that may write counts. Otherwise only linked code does, which is merely taken to write. */
function wouldWrite(project: Project, testCase: Case, isAgainstRef: boolean): boolean {
  if (project.settings.reset || testCase.call) return false
  return expectedTools(testCase).some((id) => {
    const tool = own(project.tools, id) ?? {}
    const isGuess = linkOf(project, id) !== undefined && !tool.effects && !tool.http
    return (isAgainstRef || isGuess) && !own(testCase.fixtures, id) && mayWrite(tool, project)
  })
}

export function cutToFirstTurn(project: Project, isAgainstRef: boolean): Project {
  const cut = (each: Case): Case =>
    each.firstTurn === undefined && wouldWrite(project, each, isAgainstRef) ? { ...each, firstTurn: true } : each
  return { ...project, suites: mapValues(project.suites, (cases) => cases.map(cut)) }
}

/** The project that a comparison of variants, an ablation or Improve plays. */
export const projectToCompare = memoize((project: Project) =>
  project.links ? cutToFirstTurn(project, false) : project,
)

/** For cases of a project that was cut. */
export function firstTurnNotice(project: Project, cases: Case[], isAgainstRef = false): string | undefined {
  const cut = cases.filter((each) => each.firstTurn && wouldWrite(project, each, isAgainstRef))
  if (cut.length === 0) return undefined
  return `Judged on the first turn only: ${count(cut.length, 'case')} whose tools may write. Set \`effects: read\` on those tools, or name a \`reset\`, to play them to the end.`
}
