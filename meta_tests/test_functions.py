"""A Python function as the target."""

import shutil
import sys

import pytest

from meta_tests.asking import DOCUMENT, REQUEST, ask, gist
from regimes.common.errors import BrokenRun, InputError
from regimes.fixtures.models.failures import Fault
from regimes.fixtures.models.roster import resolve_model

APPLICATION = {
    "shop/__init__.py": "",
    "shop/rag.py": "import json\nimport helper\n\ndef answer(request):\n    from tools.search import x\n",
    "shop/inner/words.py": "WORD = 1\n",
    "shop/system.txt": "Be brief.\n",
    "shop/app.log": "",
    "helper.py": "from deeper import y\n",
    "deeper.py": "raise SystemExit('a replay must not import this')\n",
    "tools/search.py": "from . import ranking\n",
    "tools/ranking.py": "",
    "tools/unused.py": "",
    "prompts/main.txt": "One\nTwo\n",
    "unrelated.py": "",
}
NO_PART_OF_IT = {"shop/app.log", "tools/unused.py", "unrelated.py"}


@pytest.fixture(autouse=True)
def forget_imports():
    yield
    for name in [name for name in sys.modules if name.partition(".")[0] in ("shop", "lazy")]:
        del sys.modules[name]


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())


def resolved(folder, function="shop:answer", **entry):
    return resolve_model("app", {"app": {"function": function, **entry}}, {}, folder)


def key_of(folder):
    return resolved(folder, "shop.rag:answer", depends_on="prompts/*.txt").key([], {})


def application(folder, source):
    write(folder, {"shop.py": source})
    return resolved(folder)


@pytest.mark.parametrize("edited", [*APPLICATION, "prompts/new.txt"])
def test_an_edit_changes_the_key_if_the_file_is_part_of_the_application(tmp_path, edited):
    write(tmp_path, APPLICATION)
    before = key_of(tmp_path)
    write(tmp_path, {edited: APPLICATION.get(edited, "") + "x = 2\n"})
    assert (key_of(tmp_path) == before) == (edited in NO_PART_OF_IT)


def test_another_checkout_has_the_same_key_without_an_import(tmp_path):
    write(tmp_path / "here", APPLICATION)
    write(tmp_path / "there", {n: text.replace("\n", "\r\n") for n, text in APPLICATION.items()})
    write(tmp_path / "there", {"shop/__pycache__/rag.pyc": "x", "shop/.DS_Store": "x"})
    assert key_of(tmp_path / "here") == key_of(tmp_path / "there")
    assert "shop" not in sys.modules
    assert str(tmp_path) not in str(resolved(tmp_path / "here", "shop.rag:answer").as_table())


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"function": "shop.rag"}, "package.module:name"),
        ({"function": "shop.gone:answer"}, "no module shop.gone"),
        ({"function": "shop.rag:answer", "depends_on": ["promts/*"]}, "matches no file"),
        ({"function": "shop.rag:answer", "depend_on": []}, "Did you mean 'depends_on'"),
        ({"function": "shop.rag:answer", "lacks": "question"}, "lacks"),
        ({"function": "shop.rag:answer", "url": "http://127.0.0.1:9"}, "unknown key 'url'"),
    ],
)
def test_a_wrong_entry_is_refused(tmp_path, entry, message):
    write(tmp_path, APPLICATION)
    with pytest.raises(InputError, match=message):
        resolved(tmp_path, **entry)


PLAIN = """
import threading
barrier = threading.Barrier(50)
def answer(request):
    barrier.wait(20)
    return request.documents.pop()
"""
ASYNC = """
import asyncio
barrier = asyncio.Barrier(50)
async def answer(request):
    await barrier.wait()
    return request.documents.pop()
"""
OBJECT = ASYNC + "class App:\n    __call__ = staticmethod(answer)\nanswer = App()\n"


@pytest.mark.parametrize("source", [PLAIN, ASYNC, OBJECT], ids=["plain", "async", "object"])
def test_calls_run_at_once_each_on_its_own_copy(tmp_path, source):
    replies = ask(application(tmp_path, source), [REQUEST] * 50, together=True)
    assert set(map(gist, replies)) == {(DOCUMENT, "stop")}
    assert REQUEST.documents == [DOCUMENT]


def test_it_finds_its_modules_and_its_keys(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "short")
    source = "def answer(request):\n    import lazy\n    return lazy.KEY\n"
    write(
        tmp_path,
        {"src/shop.py": source, "src/lazy.py": "import os\nKEY = os.environ['OPENAI_API_KEY']"},
    )
    assert ask(resolved(tmp_path))[0].text == "short"
    assert str(tmp_path / "src") not in sys.path


@pytest.mark.parametrize("kind", ["", "async "])
def test_an_exception_shows_its_own_frames_and_no_key(tmp_path, monkeypatch, kind):
    monkeypatch.setenv("SHOP_TOKEN", "replaced as it is imported")
    source = f"""
import os
os.environ["SHOP_TOKEN"] = "planted-by-dotenv"
def look_up():
    raise KeyError(os.environ["SHOP_TOKEN"])
{kind}def answer(request):
    return look_up()
"""
    (failure,) = ask(application(tmp_path, source))
    assert failure.kind is Fault.CRASHED
    frames = [line.split('"')[1] for line in str(failure).splitlines() if "File" in line]
    assert frames == [str(tmp_path / "shop.py")] * 2
    assert str(failure).endswith("KeyError: '[redacted]'")


@pytest.mark.parametrize(
    ("body", "kind", "message"),
    [
        ("return {'answer': 'x'}", Fault.CRASHED, "must return text, but returned dict"),
        ("pass", Fault.CRASHED, "returned NoneType"),
        ("raise SystemExit(0)", Fault.CRASHED, "SystemExit"),
        ("raise StopIteration", Fault.CRASHED, "StopIteration"),
        ("raise ConnectionResetError", Fault.TRANSIENT, "ConnectionResetError"),
        ("raise type('Slow', (Exception,), {'status_code': 429})", Fault.BUSY, "Slow"),
    ],
)
def test_each_way_to_fail_is_named(tmp_path, body, kind, message):
    (failure,) = ask(application(tmp_path, f"def answer(request):\n    {body}\n"))
    assert failure.kind is kind
    assert message in str(failure)


def test_a_function_that_hangs_times_out(tmp_path):
    source = "import threading\ndone = threading.Event()\nanswer = lambda request: done.wait()\n"
    assert gist(ask(application(tmp_path, source), timeout=0.05)[0]) is Fault.TIMED_OUT
    sys.modules["shop"].done.set()


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("import not_installed", "No module named 'not_installed'"),
        ("def answer(:", "SyntaxError"),
        ("other = 1", "has no attribute 'answer'"),
        ("answer = 1", "is not a function"),
    ],
)
def test_a_module_that_cannot_be_used_is_one_message(tmp_path, source, message):
    with pytest.raises(BrokenRun, match=message) as broken:
        ask(application(tmp_path, source))
    assert "function.py" not in str(broken.value)
    assert "importlib" not in str(broken.value)


def test_replies_never_come_from_other_code_than_the_key_names(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    source = "def answer(request):\n    return '{}'\n"
    assert ask(application(tmp_path / "first", source.format("old")))[0].text == "old"
    shutil.copytree(tmp_path / "first", tmp_path / "second")
    with pytest.raises(BrokenRun, match="already imported"):
        ask(resolved(tmp_path / "second"))
    # Edited within the second, to the same size, which Python's bytecode cache cannot see.
    edited = application(tmp_path / "first", source.format("new"))
    with pytest.raises(BrokenRun, match="since this process imported it"):
        ask(edited)
    del sys.modules["shop"]
    assert ask(edited)[0].text == "new"
    application(tmp_path / "first", source.format("newer"))
    with pytest.raises(BrokenRun, match="since the run began"):
        ask(edited)
