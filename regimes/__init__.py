"""The `regimes` command."""

from pathlib import Path

_HERE = Path(__file__).resolve().parent
# A wheel carries the suite inside this package; in a checkout it lies beside it.
SUITE = _HERE / "suite" if (_HERE / "suite").is_dir() else _HERE.parent
