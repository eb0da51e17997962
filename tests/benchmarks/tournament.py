"""The tournament against the paper's recipe, and the computation behind each view: small, and at its limits."""

from dataclasses import replace

import numpy as np

import forecastlab as fl
from forecastlab.core import tournament
from forecastlab.core.tournament import Field
from forecastlab.core.tournament.winners import simulate_prizes
from forecastlab.scenes.tournament import duels, planner, rules, single, winners
from forecastlab.scenes.tournament import field as limits
from tests.benchmarks.timing import duration, peak_megabytes, report, seconds

TOURNAMENTS = 100_000


def recipe(tournaments, contestants=300, questions=100):
    """The paper's pseudo-code, one tournament at a time, with whole-array operations inside each."""
    rng = np.random.default_rng(0)
    truth = 0.05 + 0.1 * (10 * np.arange(questions) // questions)
    error = 0.3 * np.arange(contestants)[:, None] / contestants
    wins, top_ten = np.zeros((2, contestants))
    for _ in range(tournaments):
        outcomes = rng.random(questions) < truth
        forecasts = np.clip(truth + error * rng.choice([-1, 1], (contestants, questions)), 0, 1)
        scores = ((forecasts - outcomes) ** 2).sum(axis=1)
        wins[scores.argmin()] += 1
        top_ten[np.argpartition(scores, 9)[:10]] += 1
    return wins / tournaments, top_ten / tournaments / 10


def speed():
    # Once a large array has been freed, the allocator reuses memory, and the recipe runs at its best: 3 times faster.
    np.ones(3_000_000)
    for contestants, questions, goal in [(300, 100, 100), (10, 10, 2), (30, 50, 2), (1_000, 1_000, 2)]:
        # The recipe's time is proportional to its tournaments, so a share of them is timed and scaled up.
        sample = min(2_000, 50_000_000 // (contestants * questions))
        theirs = seconds(lambda: recipe(sample, contestants, questions), 5) * TOURNAMENTS / sample  # noqa: B023
        ours = seconds(lambda: fl.simulate_tournament(contestants, questions, tournaments=TOURNAMENTS), 5)  # noqa: B023
        name = f"100,000 tournaments of {contestants:,} × {questions:,}, against the recipe"
        report(name, theirs / ours, f"{ours * 1000:,.0f} ms against {theirs * 1000:,.0f} ms", at_least=goal)


def monte_carlo_error(runs=40):
    """The recipe's tournaments are independent, so its error is binomial. Ours is the spread of repeated runs."""
    results = [fl.simulate_tournament(tournaments=TOURNAMENTS, seed=seed) for seed in range(runs)]
    for name, chances in [
        ("win share by rank", np.array([result.win_share for result in results])),
        ("win share by tenth", np.array([result.wins.by_rank(30)["share"] for result in results])),
        ("top-ten share by rank", np.array([10 * result.top_ten_share for result in results])),
    ]:
        mean = chances.mean(axis=0)
        ratio = np.sqrt(chances.var(axis=0, ddof=1).sum() / (mean * (1 - mean) / TOURNAMENTS).sum())
        report(f"Monte Carlo error of the {name}, against the recipe's", ratio, at_most=1.2)


def agreement(sample=10_000):
    ours = fl.simulate_tournament(tournaments=TOURNAMENTS)
    gaps = np.cumsum(recipe(sample), axis=1) - np.cumsum([ours.win_share, ours.top_ten_share], axis=1)
    by_chance = 1.63 * np.sqrt(1 / sample + 1 / TOURNAMENTS)  # Kolmogorov–Smirnov, at the 1% level
    report(
        "Largest gap from the recipe's shares, against what chance allows", np.abs(gaps).max() / by_chance, at_most=1
    )


def memory():
    less, more = (peak_megabytes(lambda n=n: fl.simulate_tournament(tournaments=n)) for n in (100_000, 1_000_000))
    report("Memory for ten times the tournaments", more / less, f"{more:.1f} MB against {less:.1f} MB", at_most=1.05)


def fields_at(limit):
    """The paper's field, then the limit reached by many contestants, by many questions and by the slowest errors."""
    slowest = Field(error_model="uniform", shared_error=0.9)
    return {
        "the paper's field": Field(),
        "many contestants": Field(1_000, limit // 1_000),
        "many questions": Field(limit // 10_000, 10_000),
        "slowest errors": replace(slowest, questions=limits.allowed(slowest, limit) // 300),
        "everyone tied": Field(1_000, limit // 1_000, max_error=0),
    }


def views():
    most = limits.MOST_FORECASTS
    work = {
        "Who wins?": (most, lambda field: simulate_prizes(field, ["wins"], winners.TOURNAMENTS, 0)),
        "One tournament": (most, tournament.one_tournament),
        "Why": (most, tournament.prospects),
        "Luck": (most, lambda field: tournament.perfect_luck(field.questions)),
        "Head to head": (most, lambda field: tournament.head_to_head(field, duels.tournaments(field))),
        "Coin flips": (most, lambda field: tournament.all_fifty_winning_score(Field(questions=field.questions))),
        "Ways out": (rules.MOST_FORECASTS, lambda f: tournament.compare_rules(f, tournaments=rules.tournaments(f))),
        "Exaggerating": (single.MOST_EXAGGERATED, tournament.exaggeration),
        "Planner": (most, lambda field: tournament.plan_questions(field, 0.95, planner.most_questions(field))),
    }
    for view, (limit, compute) in work.items():
        for size, field in fields_at(limit).items():
            duration(f"{view}: {size}", lambda: compute(field), repeats=1)  # noqa: B023


def main():
    speed()
    monte_carlo_error()
    agreement()
    memory()
    views()


if __name__ == "__main__":
    main()
