"""`make chaos`: play many games through faults, and check what the players saw. docs/developing.md has the method."""

import argparse
import sys
import time

from tests.chaos import scenarios

SCENARIOS = ("kills", "full", "failover", "backups")


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.chaos", description=__doc__)
    parser.add_argument("--only", choices=SCENARIOS)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--tables", type=int, default=12, help="games at once")
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--outage", type=float, default=60, help="seconds of the long Redis outage")
    parser.add_argument("--backups", type=int, default=5)
    options = parser.parse_args()
    play = {"tables": options.tables, "seed": options.seed}
    chosen = [options.only] if options.only else SCENARIOS
    passed = []
    if "kills" in chosen:
        passed.append(report("Kills", scenarios.kills, count=options.kills, outage=options.outage, **play))
    if "full" in chosen:
        passed.append(report("A full Redis", scenarios.full_redis, **play))
    if "failover" in chosen:
        for failure in scenarios.FAILURES:
            for replicas in (0, 1):
                title = f"The primary is {failure}, with FOREST_REDIS_REPLICAS={replicas}"
                kept = report(title, scenarios.failover, failure=failure, replicas=replicas, **play)
                passed.append(kept or not replicas)  # Without replicas to confirm, loss is measured and not judged.
    if "backups" in chosen:
        passed.append(report("Backups as games end", scenarios.backups, count=options.backups, **play))
    print("Every promise was kept." if all(passed) else "FAILED")
    return 0 if all(passed) else 1


def report(title, scenario, **options):
    print(f"{title} (seed {options['seed']})", flush=True)
    start = time.monotonic()
    history, figures = scenario(**options)
    for name, value in (figures | history.figures() | {"seconds": round(time.monotonic() - start)}).items():
        print(f"  {name:<44}{value:>8}")
    findings = history.findings()
    print(*(f"  ! {finding}" for finding in findings), sep="\n", flush=True)
    return not findings


if __name__ == "__main__":
    sys.exit(main())
