import { execFile, type ExecFileException } from 'node:child_process'
import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { promisify } from 'node:util'
import { UserError } from '#shared/errors'
import type { Found } from '#shared/import/found'
import { parseJson } from '#shared/json'
import { LIMITS } from '#shared/limits'
import { clip } from '#shared/text'
import type { Workspace } from '../workspace/workspace'
import { collectListed, LOAD_TIMEOUT_MS, type ListedTool } from './listed'

const IS_WINDOWS = process.platform === 'win32'

const LISTER = `
import importlib, importlib.machinery, importlib.util, json, os, pathlib, sys

# What the module prints must not mix with the list.
listing = os.fdopen(os.dup(1), "w")
os.dup2(2, 1)

from langchain_core.tools import BaseTool
from langchain_core.utils.function_calling import convert_to_openai_tool

path = pathlib.Path(sys.argv.pop())
root, names = path.parent, [] if path.stem == "__init__" else [path.stem]
while (root / "__init__.py").exists():
    root, names = root.parent, [root.name, *names]
sys.path.insert(0, str(root))
if root != path.parent:
    module = importlib.import_module(".".join(names))
else:
    spec = importlib.util.spec_from_loader("_imported_tools", importlib.machinery.SourceFileLoader("_imported_tools", str(path)))
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)

tools = {}
for place, value in list(vars(module).items()):
    items = value.values() if isinstance(value, dict) else value if isinstance(value, (list, tuple)) else [value]
    for tool in items:
        if isinstance(tool, BaseTool):
            tools.setdefault(id(tool), (place if tool is value else place + "." + tool.name, tool))

def describe(place, tool):
    try:
        definition = json.loads(json.dumps(convert_to_openai_tool(tool), allow_nan=False))
        return {"place": place, "definition": definition, "returnDirect": tool.return_direct}
    except Exception as error:
        return {"place": place, "error": str(error)}

json.dump([describe(*entry) for entry in tools.values()], listing)
listing.close()
# A thread that the module started would keep Python from ending.
os._exit(0)
`

/** The definitions of a Python module's LangChain tools, as the user's own interpreter and LangChain write them. */
export async function readPythonModule(
  workspace: Workspace,
  path: string,
  interpreter: string | undefined,
  signal: AbortSignal,
): Promise<Found> {
  workspace.requireTrust('run a module and list its tools')
  const python = interpreter?.trim() || findPython(path, workspace.dir)
  const running = promisify(execFile)(python, ['-B', '-c', LISTER, path], {
    cwd: workspace.dir,
    env: { ...workspace.secrets.variables(), PYTHONIOENCODING: 'utf-8' },
    timeout: LOAD_TIMEOUT_MS,
    killSignal: 'SIGKILL',
    maxBuffer: LIMITS.resultBytes,
    signal,
  })
  running.child.stdin?.end()
  const { stdout } = await running.catch((error: ExecFileException) => {
    signal.throwIfAborted()
    throw new UserError(workspace.secrets.mask(explain(error, python, path)))
  })
  const listed = parseJson(stdout)
  if (!Array.isArray(listed)) throw new UserError(`${path} ended Python before its tools could be listed.`)
  return collectListed('python', listed as unknown as ListedTool[])
}

/** The active virtual environment, else the nearest above the module or in the project, else the one on PATH. */
function findPython(path: string, projectDir: string): string {
  const folders: string[] = []
  for (let folder = dirname(path); !folders.includes(folder); folder = dirname(folder)) folders.push(folder)
  const environments = [...folders, projectDir].flatMap((folder) => [join(folder, '.venv'), join(folder, 'venv')])
  return (
    [process.env.VIRTUAL_ENV ?? [], environments]
      .flat()
      .map((environment) => join(environment, IS_WINDOWS ? 'Scripts/python.exe' : 'bin/python'))
      .find((candidate) => existsSync(candidate)) ?? (IS_WINDOWS ? 'python' : 'python3')
  )
}

function explain({ code, killed, stderr = '' }: ExecFileException, python: string, path: string): string {
  const advice = 'Name the interpreter that your program runs with.'
  if (code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER') return `${path} printed without end while it loaded.`
  if (typeof code === 'string') return `Cannot start ${python} (${code}). ${advice}`
  if (killed) return `${path} was still loading after ${LOAD_TIMEOUT_MS / 1000} s.`
  const cause = clip(stderr.trim().split('\n').at(-1) || `It ended with status ${code}`, 400)
  const line = stderr.split(`File "${path}", line `).slice(1).at(-1)?.match(/^\d+/)?.[0]
  return `${path}${line ? `:${line}` : ''} could not be loaded with ${python}. ${cause}.${cause.startsWith('ModuleNotFoundError') ? ` ${advice}` : ''}`
}
