"""How much of a provider's rate limit a run uses, and how many attempts are refused."""

from benchmarks.workload import workload

# Calls a second, the burst allowed, seconds a reply, and calls in all.
LIMITS = [(20, 20, 0.5, 1000), (50, 50, 0.5, 2000), (100, 10, 1.0, 4000)]

if __name__ == "__main__":
    for per_second, burst, latency, calls in LIMITS:
        with workload(calls, latency) as load:
            load.provider.limit_rate(per_second, burst)
            load.ours("--record-mode=once", "-k", "test_claim")
            answered, attempts = load.provider.answered, load.provider.attempts
            used = (len(answered) - burst) / (answered[-1].at - attempts[0].at) / per_second
            print(
                f"{per_second}/s, burst {burst}, {latency} s a reply: {used:.1%} of the limit, {1 - len(answered) / len(attempts):.1%} refused",
                flush=True,
            )
