"""Loaded by every pytest in this environment, so it imports nothing of the suite."""

import re
from typing import Any

import pytest

_SECRET_HEADERS = ["authorization", "proxy-authorization", "cookie", "x-api-key", "api-key"]
_SECRET_HEADERS += [
    "x-goog-api-key",
    "openai-organization",
    "openai-project",
    "x-amz-security-token",
]
_SECRET_PARAMETERS = ["key", "api_key", "api-key", "access_token"]
_KEPT_RESPONSE_HEADERS = re.compile("content-(type|encoding)|location|retry-after", re.I)


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config, args: list[str]) -> None:
    """In a checkout, pytest takes `--items ../x.csv` for a test folder and loses pytest.ini."""
    folder = early_config.invocation_params.dir
    in_checkout = (folder / "fixtures/session/plugin.py").is_file() and (
        folder / "pytest.ini"
    ).is_file()
    ours = {"--items", "--store", "--report-dir", "--system-prompt", "--baseline-prompt"}
    lost = (
        early_config.inipath != folder / "pytest.ini"
        and not early_config.known_args_namespace.inifilename
    )
    if in_checkout and lost and ours.intersection(args):
        raise SystemExit(
            pytest.main(["-c", "pytest.ini", *map(str, early_config.invocation_params.args)])
        )


def pytest_configure(config: pytest.Config) -> None:
    # Registered late, so that it overrides pytest-recording's fixture and yields to a user's.
    config.pluginmanager.register(SafeCassettes())


class SafeCassettes:
    @pytest.fixture
    def vcr_config(self) -> dict[str, Any]:
        """For @pytest.mark.vcr: match on the prompt, and keep no secret and no refusal."""
        return {
            "match_on": ["method", "uri", "body"],
            "filter_headers": _SECRET_HEADERS,
            "filter_query_parameters": _SECRET_PARAMETERS,
            "before_record_response": _scrubbed,
            "decode_compressed_response": True,
        }


def _scrubbed(response: dict[str, Any]) -> dict[str, Any] | None:
    """An error is not a reply, and its body can echo the key."""
    if response["status"]["code"] >= 400:
        return None
    kept = {
        name: value
        for name, value in response["headers"].items()
        if _KEPT_RESPONSE_HEADERS.fullmatch(name)
    }
    return response | {"headers": kept}
