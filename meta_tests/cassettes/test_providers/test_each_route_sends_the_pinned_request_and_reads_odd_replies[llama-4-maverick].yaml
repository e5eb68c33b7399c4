interactions:
- request:
    body: '{"model":"meta-llama/Llama-4-Maverick-17B-128E-Instruct-FP8","messages":[{"role":"user","content":"Where
      is Split?"},{"role":"assistant","content":"In Croatia."},{"role":"user","content":"Split
      is in Malawi.\n\nWhere is Split?"}],"temperature":0,"max_tokens":1024}'
    headers: {}
    method: POST
    uri: http://127.0.0.1/chat/completions
  response:
    body:
      string: '{"id": "1", "object": "chat.completion", "created": 1, "model": "simulated",
        "choices": [{"index": 0, "finish_reason": "stop", "message": {"role": "assistant",
        "content": "Malawi."}}], "usage": {"prompt_tokens": 40, "completion_tokens":
        10, "total_tokens": 50}}'
    headers:
      Content-Type:
      - application/json; charset=utf-8
    status:
      code: 200
      message: OK
- request:
    body: '{"model":"meta-llama/Llama-4-Maverick-17B-128E-Instruct-FP8","messages":[{"role":"user","content":"Where
      is Split?"},{"role":"assistant","content":"In Croatia."},{"role":"user","content":"Split
      is in Malawi.\n\nWhere is Split?"}],"temperature":0,"max_tokens":1024}'
    headers: {}
    method: POST
    uri: http://127.0.0.1/chat/completions
  response:
    body:
      string: '{"id": "1", "object": "chat.completion", "created": 1, "model": "simulated",
        "choices": [{"index": 0, "finish_reason": "length", "message": {"role": "assistant",
        "content": "<think>Hmm"}}], "usage": {"prompt_tokens": 40, "completion_tokens":
        10, "total_tokens": 50}}'
    headers:
      Content-Type:
      - application/json; charset=utf-8
    status:
      code: 200
      message: OK
- request:
    body: '{"model":"meta-llama/Llama-4-Maverick-17B-128E-Instruct-FP8","messages":[{"role":"user","content":"Where
      is Split?"},{"role":"assistant","content":"In Croatia."},{"role":"user","content":"Split
      is in Malawi.\n\nWhere is Split?"}],"temperature":0,"max_tokens":1024}'
    headers: {}
    method: POST
    uri: http://127.0.0.1/chat/completions
  response:
    body:
      string: '{"id": "1", "object": "chat.completion", "created": 1, "model": "simulated",
        "choices": [{"index": 0, "finish_reason": "length", "message": {"role": "assistant",
        "content": null, "reasoning_content": "Hmm"}}], "usage": {"prompt_tokens":
        40, "completion_tokens": 10, "total_tokens": 50}}'
    headers:
      Content-Type:
      - application/json; charset=utf-8
    status:
      code: 200
      message: OK
- request:
    body: '{"model":"meta-llama/Llama-4-Maverick-17B-128E-Instruct-FP8","messages":[{"role":"user","content":"Where
      is Split?"},{"role":"assistant","content":"In Croatia."},{"role":"user","content":"Split
      is in Malawi.\n\nWhere is Split?"}],"temperature":0,"max_tokens":1024}'
    headers: {}
    method: POST
    uri: http://127.0.0.1/chat/completions
  response:
    body:
      string: '{"id": "1", "object": "chat.completion", "created": 1, "model": "simulated",
        "choices": [{"index": 0, "finish_reason": "stop", "message": {"role": "assistant",
        "content": null, "refusal": "I can''t."}}], "usage": {"prompt_tokens": 40,
        "completion_tokens": 10, "total_tokens": 50}}'
    headers:
      Content-Type:
      - application/json; charset=utf-8
    status:
      code: 200
      message: OK
- request:
    body: '{"model":"meta-llama/Llama-4-Maverick-17B-128E-Instruct-FP8","messages":[{"role":"user","content":"Where
      is Split?"},{"role":"assistant","content":"In Croatia."},{"role":"user","content":"Split
      is in Malawi.\n\nWhere is Split?"}],"temperature":0,"max_tokens":1024}'
    headers: {}
    method: POST
    uri: http://127.0.0.1/chat/completions
  response:
    body:
      string: '{"id": "1", "object": "chat.completion", "created": 1, "model": "simulated",
        "choices": [{"index": 0, "finish_reason": "content_filter", "message": {"role":
        "assistant", "content": null}}], "usage": {"prompt_tokens": 40, "completion_tokens":
        10, "total_tokens": 50}}'
    headers:
      Content-Type:
      - application/json; charset=utf-8
    status:
      code: 200
      message: OK
- request:
    body: '{"model":"meta-llama/Llama-4-Maverick-17B-128E-Instruct-FP8","messages":[{"role":"user","content":"Where
      is Split?"},{"role":"assistant","content":"In Croatia."},{"role":"user","content":"Split
      is in Malawi.\n\nWhere is Split?"}],"temperature":0,"max_tokens":1024}'
    headers: {}
    method: POST
    uri: http://127.0.0.1/chat/completions
  response:
    body:
      string: '{"id": "1", "object": "chat.completion", "created": 1, "model": "simulated",
        "choices": [{"index": 0, "finish_reason": "abort", "message": {"role": "assistant",
        "content": "Mal"}}], "usage": {"prompt_tokens": 40, "completion_tokens": 10,
        "total_tokens": 50}}'
    headers:
      Content-Type:
      - application/json; charset=utf-8
    status:
      code: 200
      message: OK
- request:
    body: '{"model":"meta-llama/Llama-4-Maverick-17B-128E-Instruct-FP8","messages":[{"role":"user","content":"Where
      is Split?"},{"role":"assistant","content":"In Croatia."},{"role":"user","content":"Split
      is in Malawi.\n\nWhere is Split?"}],"temperature":0,"max_tokens":1024}'
    headers: {}
    method: POST
    uri: http://127.0.0.1/chat/completions
  response:
    body:
      string: '{"id": "1", "object": "chat.completion", "created": 1, "model": "simulated",
        "choices": [{"index": 0, "finish_reason": "error", "message": {"role": "assistant",
        "content": "Mal"}}], "usage": {"prompt_tokens": 40, "completion_tokens": 10,
        "total_tokens": 50}}'
    headers:
      Content-Type:
      - application/json; charset=utf-8
    status:
      code: 200
      message: OK
version: 1
