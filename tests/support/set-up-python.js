// Makes .venv for the tests, with the Python that is named or else the usual one.
// Python has another name on Windows, and a virtual environment another layout.
import { execFileSync } from 'node:child_process'

const [system, own] =
  process.platform === 'win32' ? ['python', '.venv\\Scripts\\python'] : ['python3', '.venv/bin/python']
execFileSync(process.argv[2] ?? system, ['-m', 'venv', '.venv'], { stdio: 'inherit' })
execFileSync(own, ['-m', 'pip', 'install', '--quiet', '--requirement', 'tests/requirements.txt'], { stdio: 'inherit' })
