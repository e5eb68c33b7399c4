"""Bodies in each provider's protocol, each with the text and finish, or the failure, that it is."""

from meta_tests.simulated.provider import completion
from regimes.fixtures.models.failures import Fault

_PARTS = [
    {"type": "thinking", "thinking": [{"type": "text", "text": "Croatia?"}]},
    {"type": "text", "text": "Mal"},
    {"type": "text", "text": "awi."},
]
_CALL = {"id": "1", "type": "function", "function": {"name": "search", "arguments": "{}"}}

OPENAI = [
    (completion("Malawi."), ("Malawi.", "stop")),
    (completion("<think>Hmm", "length"), ("<think>Hmm", "length")),
    (completion(None, "length", reasoning_content="Hmm"), ("", "length")),
    (completion(None, refusal="I can't."), ("I can't.", "refusal")),
    (completion(None, "content_filter"), ("", "filtered")),
    (completion("Mal", "abort"), Fault.TRANSIENT),
    (completion("Mal", "error"), Fault.TRANSIENT),
    (completion("Mal", "aborted"), Fault.TRANSIENT),
    (completion("Mal", "insufficient_system_resource"), Fault.TRANSIENT),
    (completion("") | {"choices": []}, Fault.TRANSIENT),
    (completion(7), Fault.TRANSIENT),
    (completion(""), Fault.EMPTY),
    (completion(" \n"), Fault.EMPTY),
    (completion(None), Fault.EMPTY),
    (completion(_PARTS), ("Malawi.", "stop")),
    (completion([{"type": "refusal", "refusal": "No."}]), ("No.", "refusal")),
    (completion(None, "tool_calls", tool_calls=[_CALL]), ("", "tool_call")),
    (completion("Malawi \ud83d", "length"), ("Malawi ?", "length")),
]


def _message(stop_reason, *content):
    usage = {"input_tokens": 40, "output_tokens": 10}
    return dict(
        id="1",
        type="message",
        role="assistant",
        model="simulated",
        content=content,
        stop_reason=stop_reason,
        usage=usage,
    )


ANTHROPIC = [
    (_message("end_turn", {"type": "text", "text": "Malawi."}), ("Malawi.", "stop")),
    (
        _message("max_tokens", {"type": "thinking", "thinking": "Hmm", "signature": "s"}),
        ("", "length"),
    ),
    (_message("refusal"), ("", "filtered")),
    (_message("end_turn"), Fault.EMPTY),
]


def _generated(*candidates, **more):
    usage = {
        "promptTokenCount": 40,
        "candidatesTokenCount": 4,
        "thoughtsTokenCount": 6,
        "totalTokenCount": 50,
    }
    return dict(candidates=candidates, modelVersion="simulated", usageMetadata=usage, **more)


GEMINI = [
    (
        _generated(
            {"content": {"role": "model", "parts": [{"text": "Malawi."}]}, "finishReason": "STOP"}
        ),
        ("Malawi.", "stop"),
    ),
    (_generated({"content": {"role": "model"}, "finishReason": "MAX_TOKENS"}), ("", "length")),
    (_generated({"finishReason": "SAFETY"}), ("", "filtered")),
    (_generated(promptFeedback={"blockReason": "SAFETY"}), ("", "filtered")),
    (_generated(), Fault.TRANSIENT),
]


def _chat(text, reason):
    message = {"role": "assistant", "content": text}
    return dict(
        model="simulated",
        message=message,
        done=True,
        done_reason=reason,
        prompt_eval_count=40,
        eval_count=10,
    )


OLLAMA = [
    (_chat("Malawi.", "stop"), ("Malawi.", "stop")),
    (_chat("Mal", "length"), ("Mal", "length")),
]


def _error(message, **fields):
    return {"error": {"message": message, **fields}}


FILTERED = ("", "filtered")
_GEMINI_QUOTA = "You exceeded your current quota, please check your plan and billing details."
# Status, body, and what it means. Worded after the providers' documentation and public reports.
REFUSALS = {
    "openai: no credit": (429, _error("Sorry.", type="insufficient_quota"), Fault.NO_QUOTA),
    "openai: no credits": (429, _error("You have no credits remaining."), Fault.NO_QUOTA),
    "openai: spend limit": (429, _error("No.", code="project_spend_limit_exceeded"), Fault.NO_QUOTA),
    "openai: rate": (429, _error("Rate limit reached for requests", code="rate_limit_exceeded"), Fault.BUSY),
    "openai: over a minute's tokens": (429, _error("Request too large for gpt-4o on tokens per min (TPM): Limit 3000, Requested 4150."), Fault.TOO_MUCH_ROOM),
    "gemini: prepayment": (429, _error("Your prepayment credits are depleted.", status="RESOURCE_EXHAUSTED"), Fault.NO_QUOTA),
    "gemini: a minute": (429, _error(_GEMINI_QUOTA, details=[{"retryDelay": "3s"}]), Fault.BUSY),
    "gemini: a day": (429, _error(_GEMINI_QUOTA, details=[{"quotaId": "RequestsPerDay"}, {"retryDelay": "3s"}]), Fault.NO_QUOTA),
    "openrouter: in flight": (402, _error("Retry later.", code=402, metadata={"reason": "in_flight_budget_exhausted"}), Fault.BUSY),
    "openrouter: no credit": (402, _error("Insufficient credits", code=402), Fault.NO_QUOTA),
    "openrouter: moderation": (403, _error('x requires moderation on OpenAI. Your input was flagged for "violence"', code=403), FILTERED),
    "openrouter: in a 200": (200, _error("Rate limited upstream", code=429), Fault.BUSY),
    "forbidden": (403, _error("Not for this project"), Fault.BAD_KEY),
    "azure: filter": (400, _error("No.", code="content_filter", param="prompt"), FILTERED),
    "deepseek: filter": (400, _error("Content Exists Risk"), FILTERED),
    "azure: invalid content": (500, _error("The model produced invalid content. Consider modifying your prompt."), Fault.TRANSIENT),
    "azure: other limit": (400, _error("Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."), Fault.WANTS_COMPLETION_TOKENS),
    "vllm: room": (400, {"object": "error", "message": "This model's maximum context length is 2048 tokens. However, you requested 4146 tokens (50 in the messages, 4096 in the completion)."}, Fault.TOO_MUCH_ROOM),
    "vllm: room, later": (400, _error("'max_tokens' or 'max_completion_tokens' is too large: 4096. This model's maximum context length is 2048 tokens."), Fault.TOO_MUCH_ROOM),
    "vllm: room, by name": (400, _error("max_tokens=4096 cannot be greater than max_model_len=2048."), Fault.TOO_MUCH_ROOM),
    "prompt too long": (400, _error("This model's maximum context length is 2048 tokens. However, your messages resulted in 5000 tokens."), Fault.REJECTED),
    "temperature: value": (400, _error("Unsupported value: 'temperature' does not support 0 with this model."), Fault.NO_TEMPERATURE),
    "temperature: param": (400, _error("Not with this model.", param="temperature"), Fault.NO_TEMPERATURE),
    "temperature: deprecated": (400, _error("`temperature` is deprecated for this model."), Fault.NO_TEMPERATURE),
    "temperature: only 1": (400, _error("invalid temperature: only 1 is allowed for this model"), Fault.NO_TEMPERATURE),
    "temperature: schema": (422, {"detail": [{"loc": ["body", "temperature"], "msg": "Input should be greater than 0"}]}, Fault.NO_TEMPERATURE),
    "temperature: in a list": (400, _error("Unsupported parameter: 'top_k'. Supported: temperature, top_p."), Fault.REJECTED),
    "temperature: in a topic": (400, _error("Questions on body temperature are out of scope."), Fault.REJECTED),
    "temperature: in the prompt": (400, _error("Cannot parse: The temperature must be mild in Malawi."), Fault.REJECTED),
    "temperature: in an echo": (422, {"detail": [{"loc": ["body", "user"], "msg": "Field required", "input": {"temperature": 0}}]}, Fault.REJECTED),
}  # fmt: skip
