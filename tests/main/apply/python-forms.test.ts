// Each way of writing a description in Python, and the exact lines that change.
import { describe, expect, test } from 'vitest'
import { linkedRepository } from '../../support/apply'
import { lacksPython } from '../../support/needs'

const SLOW = { timeout: 180_000 }

describe.skipIf(lacksPython())('Python', () => {
  test('LangChain: docstrings, fields, annotations, constants and classes', SLOW, async () => {
    const { apply, diff } = await linkedRepository({
      'tools.py': `"""工具."""
from typing import Optional

from langchain_core.tools import BaseTool, tool
from pydantic import BaseModel, Field

from texts import LOOKUP

LIMIT = 5


class Address(BaseModel):
    street: str = Field(description="A street.")
    floor: int = 0


@tool(parse_docstring=True)
def parsed(city: str, days: int, unit: str = "C") -> str:
    """Gives the weather.

    It is a forecast.

    Args:
        city (str): The name of a city, in English or in the language that
            is spoken there, such as Paris.
        unit: C or F.

    Returns:
        A text.
    """


@tool(parse_docstring=True)
def example(query: str) -> str:
    """Searches.

    Args:
        query: Words.
    """


@tool
def whole(address: Address, note: Optional[str] = None) -> str:
    """Ships a parcel."""


@tool("lookup", description=LOOKUP)
def find(word=None) -> str: ...


class Count(BaseTool):
    name: str = "count"
    description: str = f'Counts up to {LIMIT} things.'

    def _run(self, thing: str) -> str: ...
`,
      'texts.py':
        '\uFEFFLOOKUP = (\r\n    "Looks a word up in the dictionary, and gives all of its meanings "\r\n    "with an example of each."\r\n)\r\n',
    })
    const left = await apply({
      parsed: 'Gives the weather of a city. It is a forecast.',
      'parsed.city':
        'The name of a city or of a village, in English, in Chinese or in any other language, such as Paris or 北京.',
      'parsed.days': 'How many days.',
      'parsed.unit': undefined,
      example: 'Searches.\n\nReturns:\n    Links.\n\nExample: example("cats")',
      whole: 'Ships a parcel.\n\nNot for "letters"',
      'whole.note': 'For the driver.',
      'whole.address.street': 'The street.',
      'whole.address.floor': 'The floor.',
      lookup:
        'Looks a word up in the dictionary, and gives all of its meanings with an example of each. It knows English, French and Chinese words.',
      'lookup.word': 'Any word.',
      count: "Counts up to 5 things, such as {'a'}.",
      'count.thing': 'What to count.',
    })
    expect(left).toEqual([])
    expect(diff().replaceAll('\r', '<CR>')).toMatchInlineSnapshot(`
      "-    "with an example of each."<CR>
      +    "with an example of each. It knows English, French and Chinese "<CR>
      +    "words."<CR>
      -from typing import Optional
      +from typing import Annotated, Any, Optional
      -    street: str = Field(description="A street.")
      -    floor: int = 0
      +    street: str = Field(description="The street.")
      +    floor: int = Field(default=0, description="The floor.")
      -    """Gives the weather.
      +    """Gives the weather of a city.
      -        city (str): The name of a city, in English or in the language that
      -            is spoken there, such as Paris.
      -        unit: C or F.
      +        city (str): The name of a city or of a village, in English, in
      +            Chinese or in any other language, such as Paris or 北京.
      +        days: How many days.
      -@tool(parse_docstring=True)
      +@tool(parse_docstring=True, description=(
      +    "Searches.\\n\\n"
      +    "Returns:\\n"
      +    "    Links.\\n\\n"
      +    "Example: example(\\"cats\\")"
      +))
      -def whole(address: Address, note: Optional[str] = None) -> str:
      -    """Ships a parcel."""
      +def whole(address: Address, note: Annotated[Optional[str], "For the driver."] = None) -> str:
      +    """
      +    Ships a parcel.
      +
      +    Not for "letters"
      +    """
      -def find(word=None) -> str: ...
      +def find(word: Annotated[Any, "Any word."] = None) -> str: ...
      -    description: str = f'Counts up to {LIMIT} things.'
      +    description: str = f'Counts up to {LIMIT} things, such as {{\\'a\\'}}.'
      -    def _run(self, thing: str) -> str: ...
      +    def _run(self, thing: Annotated[str, "What to count."]) -> str: ..."
    `)
  })

  test('plain functions: tabs, raw and formatted strings, and a text that cannot survive', SLOW, async () => {
    const { apply, diff } = await linkedRepository({
      'app/tools.py': `import textwrap
from typing import Annotated

from langchain_core.tools import StructuredTool

from .texts import TEMPLATE


def tabbed(a: int, b: Annotated[int, 'Second']) -> int:
\tr'''Matches \\d+ in a text.

\tArgs:
\t\ta: A number.
\t'''


def paragraphs() -> int:
\t'''One paragraph.'''


def trimmed() -> int:
\t'''Has no line end.'''


def made(a: int) -> int: ...


TOOLS = [
\ttabbed,
\tparagraphs,
\ttrimmed,
\tStructuredTool.from_function(made, description=TEMPLATE.format(most=3)),
\tStructuredTool.from_function(made, name='dedented', description=textwrap.dedent('''\\
\t\tFirst line.
\t\tSecond line.''')),
]
`,
      'app/texts.py': `TEMPLATE = 'Makes at most {most} things at once.'\n`,
      'app/__init__.py': '',
    })
    const left = await apply({
      tabbed: 'Matches \\w+ in a text.',
      'tabbed.a': 'A number.\nOr none.',
      'tabbed.b': 'The other',
      paragraphs: 'One.\n\nTwo.',
      trimmed: 'Has a line end.\n',
      made: 'Builds at most 3 things in one go.',
      dedented: 'First line.\nA new one.\nSecond line.',
    })
    expect(left).toEqual(['paragraphs not-kept app/tools.py:18'])
    expect(diff()).toMatchInlineSnapshot(`
      "-TEMPLATE = 'Makes at most {most} things at once.'
      +TEMPLATE = 'Builds at most {most} things in one go.'
      -def tabbed(a: int, b: Annotated[int, 'Second']) -> int:
      -	r'''Matches \\d+ in a text.
      +def tabbed(a: Annotated[int, (
      +	'A number.\\n'
      +	'Or none.'
      +)], b: Annotated[int, 'The other']) -> int:
      +	r'''Matches \\w+ in a text.
      -		a: A number.
      -	'''Has no line end.'''
      +	'''Has a line end.'''
      +		A new one."
    `)
  })

  test('Pydantic AI and the MCP SDK: NumPy, Sphinx, no docstring, and one that is sent as it is', SLOW, async () => {
    const { apply, diff } = await linkedRepository({
      'tools.py': `from mcp.server.mcpserver import MCPServer
from pydantic_ai import Agent

agent = Agent()
mcp = MCPServer("s")


@agent.tool_plain
def numpy(a: int, b: int) -> int:
    """Adds.

    Parameters
    ----------
    a : int
        The first.

    Returns
    -------
    int
        The sum.
    """


@agent.tool_plain
def sphinx(a: int, b: int) -> int:
    """Subtracts.

    :param b: The second.
    """


@agent.tool_plain
def short(a: int, b: int) -> int:
    """Multiplies."""


@agent.tool_plain
def bare() -> int:
    return 1


@mcp.tool()
def verbatim(path: str) -> str:
    """
    Opens a workbook.
    Keeps it open.
    """


@mcp.tool()
def unparsed(a: int, b: int) -> str:
    """Divides.

    Args:
        a: The first.
        b: The second.
    """


@mcp.tool()
def rewritten() -> str:
    """Closes it."""
`,
    })
    const left = await apply({
      numpy:
        '<summary>Adds two numbers.</summary>\n<returns>\n<type>int</type>\n<description>The sum.</description>\n</returns>',
      'numpy.a': 'The first number.\nIt is whole.',
      'numpy.b': 'The second.',
      'sphinx.a': 'The first.',
      'sphinx.b': 'What is taken away.',
      short: 'Multiplies two numbers.',
      'short.a': 'One.',
      'short.b': 'The other.',
      bare: 'Gives one.',
      verbatim: '\n    Opens a spreadsheet.\n    Keeps it open.\n    ',
      'verbatim.path': 'A path.',
      'unparsed.a': 'What is divided.',
      rewritten: 'Closes it.\n\nSaves first.',
    })
    expect(left).toEqual([])
    expect(diff()).toMatchInlineSnapshot(`
      "+from typing import Annotated
      +from pydantic import Field
      -    """Adds.
      +    """Adds two numbers.
      -        The first.
      +        The first number.
      +        It is whole.
      +    b : int
      +        The second.
      -    :param b: The second.
      +    :param a: The first.
      +    :param b: What is taken away.
      -    """Multiplies."""
      +    """Multiplies two numbers.
      +
      +    Args:
      +        a: One.
      +        b: The other.
      +    """
      +    """Gives one."""
      -def verbatim(path: str) -> str:
      +def verbatim(path: Annotated[str, Field(description="A path.")]) -> str:
      -    Opens a workbook.
      +    Opens a spreadsheet.
      -def unparsed(a: int, b: int) -> str:
      +def unparsed(a: Annotated[int, Field(description="What is divided.")], b: int) -> str:
      -@mcp.tool()
      +@mcp.tool(description=(
      +    "Closes it.\\n\\n"
      +    "Saves first."
      +))"
    `)
  })
})
