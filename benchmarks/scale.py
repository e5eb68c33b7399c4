"""Time and memory as the number of calls grows, against a provider that answers at once."""

import sys

from benchmarks.workload import workload

if __name__ == "__main__":
    for calls in map(int, sys.argv[1:] or (10_000, 100_000)):
        with workload(calls, latency=0) as load:
            timings = {
                "live": load.ours("--record-mode=once"),
                "replay": load.ours(),
                "replay -n auto": load.ours("-n", "auto"),
            }
            print(
                f"{calls:,} calls: "
                + ", ".join(
                    f"{name} {t.seconds:.1f} s, {t.megabytes:.0f} MB" for name, t in timings.items()
                ),
                flush=True,
            )
