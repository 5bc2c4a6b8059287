"""Model names, and replies in each provider's own format."""

from tests.support.model_server import chat_reply

OPENAI = "openai/stand-in"
RESPONSES = "openai/responses/stand-in"
AZURE = "azure/stand-in"
OPENROUTER = "openrouter/maker/stand-in"
ANTHROPIC = "anthropic/claude-sonnet-4-5"
GEMINI = "gemini/gemini-2.5-flash"
BEDROCK = "bedrock/converse/amazon.nova-lite-v1:0"
OLLAMA = "ollama_chat/stand-in"


def tool_calls(arguments, name="timer"):
    return [{"id": "c1", "type": "function", "function": {"name": name, "arguments": arguments}}]


def routed(text, finish_reason, native, **choice_fields):
    reply = chat_reply(text, finish_reason)
    reply["choices"][0] |= {"native_finish_reason": native, **choice_fields}
    return reply


def response(*output, status="completed", **fields):
    usage = {"input_tokens": 11, "output_tokens": 7, "total_tokens": 18}
    head = {"id": "resp_1", "object": "response", "created_at": 1, "model": "stand-in-1"}
    return {**head, "status": status, "output": output, "usage": usage, "error": None, **fields}


def said(text, kind="output_text"):
    part = {"type": kind, "refusal" if kind == "refusal" else "text": text}
    return {"type": "message", "id": "m1", "role": "assistant", "content": [part]}


def incomplete(reason, *output):
    return response(*output, status="incomplete", incomplete_details={"reason": reason})


def anthropic(stop_reason, *blocks):
    content = [{"type": "text", "text": b} if isinstance(b, str) else b for b in blocks]
    head = {"id": "msg_1", "type": "message", "role": "assistant", "model": "stand-in-1"}
    usage = {"input_tokens": 8, "cache_read_input_tokens": 3, "output_tokens": 7}
    return {**head, "content": content, "stop_reason": stop_reason, "usage": usage}


def gemini(finish_reason, *parts):
    content = {"role": "model", "parts": [{"text": p} if isinstance(p, str) else p for p in parts]}
    candidate = {"finishReason": finish_reason} | ({"content": content} if parts else {})
    usage = {"promptTokenCount": 11, "candidatesTokenCount": 4, "thoughtsTokenCount": 3}
    return {"candidates": [candidate], "usageMetadata": usage, "modelVersion": "stand-in-1"}


def bedrock(stop_reason, *blocks):
    content = [{"text": b} if isinstance(b, str) else b for b in blocks]
    return {
        "output": {"message": {"role": "assistant", "content": content}},
        "stopReason": stop_reason,
        "usage": {"inputTokens": 11, "outputTokens": 7, "totalTokens": 18},
    }


def ollama(text, done_reason):
    message = {"role": "assistant", "content": text}
    counts = {"prompt_eval_count": 11, "eval_count": 7}
    return {"model": "stand-in-1", "message": message, "done_reason": done_reason, **counts}


def error(status, code, message="Not this one.", **fields):
    return status, {"error": {"code": code, "message": message, **fields}}


def with_choice(reply, **fields):
    name = "choices" if "choices" in reply else "candidates"
    return reply | {name: [reply[name][0] | fields]}
