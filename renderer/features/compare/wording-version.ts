import { useMemo } from 'react'
import { useHistoryVersion } from '../../state/app'
import { useSettledProject } from '../../state/project'

/** Changes whenever a past verdict may have come or gone: with the history, and with any wording. */
export function useWordingVersion(): unknown {
  const history = useHistoryVersion()
  const { settings, tools, variants } = useSettledProject((project) => project)
  return useMemo(() => [history, settings, tools, variants], [history, settings, tools, variants])
}
