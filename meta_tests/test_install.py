import subprocess
import sys
import sysconfig
import venv

import pytest

from meta_tests.running import ROOT


def call(*command, cwd=None):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_installed_command_runs_from_any_folder_and_writes_nothing_there(
    workspace, tmp_path_factory, source
):
    """The new environment borrows this one's libraries, but not its copy of the suite."""
    folder = tmp_path_factory.mktemp(source)
    venv.create(folder / "venv")
    python = folder / "venv/bin/python"
    (packages,) = folder.glob("venv/lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    target = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        call(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder, cwd=ROOT)
        (target,) = folder.glob("*.whl")
    elif not (ROOT / ".git").exists():
        pytest.skip("not a git checkout")
    call(
        python,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-build-isolation",
        "--ignore-installed",
        target,
    )
    assert {path.name.partition("-")[0] for path in packages.iterdir()} == {
        "borrowed.pth",
        "regimes",
        "three_regimes",
    }

    (workspace.folder / "fixtures").mkdir()
    for name in ("conftest.py", "fixtures/__init__.py", "test_theirs.py"):
        workspace.write(name, "raise RuntimeError('this belongs to the user')")
    before = set(packages.rglob("*"))
    arguments = ["-n2", "-m", "regime2", "--model=smollm2-135m", "--sample=150"]
    verdicts = (
        workspace.run(*arguments, command=[folder / "venv/bin/regimes"])
        .expect(0, str(packages))
        .json("verdicts")
    )
    assert set(packages.rglob("*")) == before
    assert workspace.in_checkout(*arguments).expect(0).json("verdicts") == verdicts
