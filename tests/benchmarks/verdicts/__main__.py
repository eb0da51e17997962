"""Print the table of verdicts in docs/methods.md: python -m tests.benchmarks.verdicts [SUBJECT ...]

Each kind of record's own figure goes to standard error.
"""

import sys
from importlib import import_module
from pathlib import Path

from threadpoolctl import threadpool_limits

HEADINGS = ("Verdict or range", "Records", "Trials of each", "False alarms", "Holds the truth", "Finds a real effect")
SUBJECTS = sorted(path.stem for path in Path(__file__).parent.glob("[a-z]*.py"))


def span(shares):
    ends = dict.fromkeys(f"{100 * end(shares.values()):.1f}" for end in (min, max) if shares)
    return "–".join(ends) + "%" * bool(ends)


def line(*cells):
    print("|", " | ".join(cells), "|", flush=True)


line(*HEADINGS)
print("|---" * len(HEADINGS) + "|")
with threadpool_limits(1):
    for subject in sys.argv[1:] or SUBJECTS:
        for row in import_module(f"{__package__}.{subject}").rows():
            power = "; ".join(f"{effect}: {share:.0%}" for effect, share in row.power.items())
            trials = f"{row.trials:,}" if row.trials else "Exact"
            line(row.statement, row.records, trials, span(row.false_alarms), span(row.coverage), power)
            for kind, share in {**row.false_alarms, **row.coverage}.items():
                print(f"    {share:6.1%} {kind}{' (misses the goal)' * (kind in row.misses)}", file=sys.stderr)
