"""Bodies in each provider's protocol, each with the text and finish that it should be read as."""

from meta_tests.simulated.provider import completion

OPENAI = [
    (completion("Malawi."), ("Malawi.", "stop")),
    (completion("<think>Hmm", "length"), ("<think>Hmm", "length")),
    (completion(None, "length", reasoning_content="Hmm"), ("", "length")),
    (completion(None, refusal="I can't."), ("I can't.", "refusal")),
    (completion(None, "content_filter"), ("", "filtered")),
    (completion("Mal", "abort"), ("Mal", "aborted")),
    (completion("Mal", "error"), ("Mal", "aborted")),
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
    (_message("end_turn"), ("", "stop")),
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
    (_generated(), ("", "filtered")),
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
