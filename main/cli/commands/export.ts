import { Option, type Command } from 'commander'
import { EXPORT_FORMATS } from '#shared/api/export-formats'
import { withFolder } from '../flags'
import { onProject } from '../with-engine'

function withToolFlags(command: Command): Command {
  return withFolder(command)
    .option('--variant <name>', 'the wording to use (default: base)')
    .option('--tool <id...>', 'only these tools')
}

export function registerExport(program: Command): void {
  withToolFlags(
    program
      .command('export')
      .description('write the tools as code for LangChain or the AI SDK, or as JSON definitions'),
  )
    .addOption(new Option('--format <format>', 'what to write').choices(EXPORT_FORMATS).default('ts'))
    .option('--out <path>', 'the folder to write into (JSON goes to standard output without it)')
    .option('--agent', 'add a LangGraph agent with the project’s system prompt and model')
    .option('--model <id>', 'the agent’s model (default: the project’s)')
    .option('--tests', 'add the cases as a Vitest file, and the agent')
    .option('--plain-zod', 'hand LangChain the Zod schema itself, and show how that changes the definitions')
    .option('--strict', 'rewrite the definitions for OpenAI’s strict mode, and show the changes')
    .option('--check', 'write nothing, and fail if the files differ from the project')
    .option('--force', 'overwrite files that were edited, or that export did not write')
    .action(onProject(async () => (await import('../export')).exportCommand))

  withToolFlags(program.command('mcp').description('serve the tools over MCP on standard input and output')).action(
    onProject(async () => (await import('../mcp')).mcpCommand),
  )
}
