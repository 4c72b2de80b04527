"""Loads exported tools under the real LangChain, and does the job on standard input."""

import json
import os
import sys
from importlib import import_module

from langchain_core.tools import ToolException
from pydantic import ValidationError

parent, package = os.path.split(sys.argv[1])
sys.path.insert(0, parent)
tools = import_module(package).tools
job = json.loads(sys.stdin.buffer.read())
report = {"outcomes": []}

if "url" in job:
    from langchain_openai import ChatOpenAI

    ChatOpenAI(model="test", api_key="none", base_url=job["url"]).bind_tools(tools).invoke("Hello")

for index, args in job.get("calls", []):
    tool = tools[index]
    try:
        message = tool.invoke({"type": "tool_call", "id": "call", "name": tool.name, "args": args})
        outcome = {"error" if message.status == "error" else "result": message.content}
    except ValidationError:
        outcome = "refused"
    except NotImplementedError as error:
        outcome = {"unwritten": str(error)}
    except ToolException as error:
        outcome = {"error": str(error)}
    report["outcomes"].append(outcome)

if "ask" in job:
    agent = import_module(f"{package}.agent").create_agent()
    state = agent.invoke({"messages": [{"role": "user", "content": job["ask"]}]})
    report["answer"] = state["messages"][-1].text

print(json.dumps(report))
