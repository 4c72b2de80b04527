"""How each API spells a conversation, and what to read from its reply."""

from typing import Any, NamedTuple

from langchain_core.messages import AIMessage, BaseMessage, ToolMessage

from .values import get, to_json

Json = dict[str, Any]

# What a provider wants back unchanged on the next turn.
_CARRIED = ("reasoning_content", "reasoning", "reasoning_details", "extra_content")


class Turn(NamedTuple):
    text: str
    calls: list[tuple[Any, Any, Any]]  # The ID, the name and the arguments of each, as they came.
    kept: Any  # What goes back with the next request, once the calls are put in.
    stop_reason: str


def _objects(value: Any) -> list[Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _text(value: Any) -> str:
    return (
        value
        if isinstance(value, str)
        else "".join(part.get("text") or "" for part in _objects(value))
    )


def _carried(source: Json) -> Json:
    return {key: value for key, value in source.items() if key in _CARRIED and value is not None}


def _kept(message: AIMessage) -> Any:
    return message.additional_kwargs.get("kept")


def _calls(message: AIMessage) -> Any:
    """As the model sent them, with the nulls that strict mode made it add."""
    return message.additional_kwargs.get("sent_calls") or message.tool_calls


def _parts(message: BaseMessage, text: Any, image: Any) -> Any:
    """A user's content, with the parts of OpenAI's chat shape in another API's."""
    if isinstance(message.content, str):
        return message.content
    return [
        text(part["text"])
        if part.get("type") == "text"
        else image(part["image_url"]["url"])
        if part.get("type") == "image_url"
        else part
        for part in _objects(message.content)
    ]


class ChatCompletions:
    def headers(self, key: str | None) -> Json:
        return {"authorization": f"Bearer {key}"} if key else {}

    def tool(self, definition: Json) -> Json:
        return {"type": "function", "function": definition}

    def write(self, messages: list[BaseMessage], system_role: str) -> Json:
        return {"messages": [self._message(message, system_role) for message in messages]}

    def _message(self, message: BaseMessage, system_role: str) -> Json:
        if isinstance(message, ToolMessage):
            name = {"name": message.name} if message.name else {}
            return {
                "role": "tool",
                "content": message.content,
                **name,
                "tool_call_id": message.tool_call_id,
            }
        if not isinstance(message, AIMessage):
            return {
                "role": system_role if message.type == "system" else "user",
                "content": message.content,
            }
        written = {"role": "assistant", "content": message.text}
        if not message.tool_calls:
            return written
        kept = _kept(message) or {"fields": {}, "calls": []}
        extras = dict(enumerate(kept["calls"]))
        calls = [
            {
                "id": call["id"],
                "type": "function",
                "function": {"name": call["name"], "arguments": to_json(call["args"])},
                **extras.get(index, {}),
            }
            for index, call in enumerate(_calls(message))
        ]
        return written | kept["fields"] | {"tool_calls": calls}

    def read(self, body: Json) -> Turn:
        choice = body["choices"][0]
        message = choice["message"]
        sent, content = _objects(message.get("tool_calls")), message.get("content")
        # Mistral's thoughts are chunks of the content, and it wants them back there.
        has_thoughts = any(chunk.get("type") == "thinking" for chunk in _objects(content))
        fields = _carried(message) | ({"content": content} if has_thoughts else {})
        calls = [
            (
                call.get("id"),
                get(call.get("function"), "name"),
                get(call.get("function"), "arguments"),
            )
            for call in sent
        ]
        reason = "refusal" if message.get("refusal") else choice.get("finish_reason")
        return Turn(
            _text(content),
            calls,
            {"fields": fields, "calls": list(map(_carried, sent))},
            reason or "",
        )


class Responses(ChatCompletions):
    def tool(self, definition: Json) -> Json:
        return {"type": "function", **definition}

    def write(self, messages: list[BaseMessage], system_role: str) -> Json:
        return {
            "input": [item for message in messages for item in self._items(message, system_role)]
        }

    def _items(self, message: BaseMessage, system_role: str) -> list[Json]:
        if isinstance(message, ToolMessage):
            return [
                {
                    "type": "function_call_output",
                    "call_id": message.tool_call_id,
                    "output": message.content,
                }
            ]
        if not isinstance(message, AIMessage):
            content = _parts(
                message,
                lambda text: {"type": "input_text", "text": text},
                lambda url: {"type": "input_image", "image_url": url},
            )
            return [
                {
                    "type": "message",
                    "role": system_role if message.type == "system" else "user",
                    "content": content,
                }
            ]
        calls = [
            {
                "type": "function_call",
                "call_id": call["id"],
                "name": call["name"],
                "arguments": to_json(call["args"]),
            }
            for call in _calls(message)
        ]
        kept = _kept(message) or [{"type": "message", "role": "assistant", "content": message.text}]
        return _with_calls(kept, calls)

    def read(self, body: Json) -> Turn:
        text, calls, kept = "", [], []
        reason = get(body.get("incomplete_details"), "reason")
        for item in _objects(body["output"]):
            if item.get("type") == "function_call":
                calls.append((item.get("call_id"), item.get("name"), item.get("arguments")))
                kept.append(item)
            elif item.get("type") == "reasoning":
                kept.append(item | {"summary": _objects(item.get("summary"))})
            elif item.get("type") == "message":
                said = _text(item.get("content"))
                text += said
                content = [{"type": "output_text", "text": said, "annotations": []}]
                kept.append(item | {"role": "assistant", "content": content})
                if any(part.get("refusal") for part in _objects(item.get("content"))):
                    reason = "refusal"
        return Turn(text, calls, kept, str(reason))


class Anthropic:
    def headers(self, key: str | None) -> Json:
        return {"anthropic-version": "2023-06-01"} | ({"x-api-key": key} if key else {})

    def tool(self, definition: Json) -> Json:
        return {
            "input_schema" if key == "parameters" else key: value
            for key, value in definition.items()
        }

    def write(self, messages: list[BaseMessage], system_role: str) -> Json:
        system = "\n\n".join(message.text for message in messages if message.type == "system")
        written: list[Json] = []
        for before, message in zip([None, *messages], messages):
            if isinstance(message, ToolMessage):
                if not isinstance(before, ToolMessage):
                    written.append({"role": "user", "content": []})
                result = {
                    "type": "tool_result",
                    "content": message.content,
                    "tool_use_id": message.tool_call_id,
                }
                written[-1]["content"].append(result)
            elif isinstance(message, AIMessage):
                written.append({"role": "assistant", "content": self._blocks(message)})
            elif message.type != "system":
                content = _parts(message, lambda text: {"type": "text", "text": text}, self._image)
                written.append({"role": "user", "content": content})
        return {"messages": written} | ({"system": system} if system else {})

    def _image(self, url: str) -> Json:
        kind, is_inline, data = url.removeprefix("data:").partition(";base64,")
        source = (
            {"type": "base64", "media_type": kind, "data": data}
            if is_inline
            else {"type": "url", "url": url}
        )
        return {"type": "image", "source": source}

    def _blocks(self, message: AIMessage) -> Any:
        calls = [
            {"type": "tool_use", "id": call["id"], "name": call["name"], "input": call["args"]}
            for call in _calls(message)
        ]
        if not calls:
            return message.text
        return _with_calls(
            _kept(message) or [{"type": "text", "text": message.text}] * bool(message.text), calls
        )

    def read(self, body: Json) -> Turn:
        calls, kept = [], []
        for block in _objects(body["content"]):
            if block.get("type") == "tool_use":
                calls.append((block.get("id"), block.get("name"), block.get("input")))
                kept.append({"type": "tool_use"})
            elif block.get("type") in ("thinking", "redacted_thinking"):
                kept.append(block)
            elif block.get("type") == "text" and block.get("text"):
                kept.append({"type": "text", "text": block["text"]})
        return Turn(_text(kept), calls, kept, body.get("stop_reason") or "")


def _with_calls(kept: list[Json], calls: list[Json]) -> list[Json]:
    """Puts each call in the place where it came, and any others at the end."""
    left = list(calls)
    is_call = ("function_call", "tool_use")
    items = [
        item | left.pop(0) if item["type"] in is_call else item
        for item in kept
        if left or item["type"] not in is_call
    ]
    return items + left


PROTOCOLS = {"openai": ChatCompletions(), "openai-responses": Responses(), "anthropic": Anthropic()}
