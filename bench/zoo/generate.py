"""Prints Hypothesis's cases for one target until nobody reads them, each after the processor seconds so far.

Usage: python3 -m bench.zoo.generate SEED DOMAIN_AS_JSON
"""

import gc
import json
import os
import signal
import sys
import time
from collections.abc import Callable

from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st

from bench.zoo.drawing import Case, Domain
from bench.zoo.strategies import STRATEGIES


def generate(domain: Domain, first_seed: int, count: int, take: Callable[[str], None]) -> None:
    def case_text(draw: Callable[["st.SearchStrategy[int]"], int]) -> str:
        case = Case(domain, draw)
        STRATEGIES[domain.operator](case)
        case.put("seed", case.pick(range(256)))
        return case.text()

    options = settings(
        max_examples=count,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )

    def test(text: str) -> None:
        take(text)

    seed(first_seed)(options(given(st.composite(case_text)())(test)))()


def main() -> None:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    first_seed = int(sys.argv[1])
    domain = Domain(json.loads(sys.argv[2]))
    if domain.operator not in STRATEGIES:
        sys.exit(f"{domain.operator} has no strategy: add one to bench/zoo/strategies.py")
    # Hypothesis imports more when it first runs, and that is not charged either.
    generate(domain, 0, 2, lambda _: None)
    gc.freeze()
    started = time.process_time()

    def send(text: str) -> None:
        os.write(1, f"{time.process_time() - started:.6f} {text}\n".encode())

    # Hypothesis spends a tenth of a run, 50 examples at most, on tiny ones. Its memory of what it has drawn
    # slows a run down as it grows, so a new one starts now and then.
    while True:
        generate(domain, first_seed, 10_000, send)
        first_seed += 1


if __name__ == "__main__":
    main()
