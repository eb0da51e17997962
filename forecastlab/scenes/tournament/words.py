"""What simulated tournaments show about who wins."""

import pandas as pd

from forecastlab.core.tournament.contests import HeadToHead, OneTournament
from forecastlab.core.tournament.exact import AllFifty, Prospects, ScoreDistribution
from forecastlab.core.tournament.field import Field
from forecastlab.core.tournament.planner import Plan
from forecastlab.core.tournament.ways_out import WINNING_RULES
from forecastlab.core.tournament.winners import RankSummary
from forecastlab.core.wording import counted, percent, score
from forecastlab.records.findings import Finding

LEVEL_FIELD = "Everyone is equally able, so luck alone picks the winner."
USUAL = (0.025, 0.975)
"""The quantiles between which luck usually stays."""


def who_wins(ranks: RankSummary, field: Field, tournaments: int, top_ten: bool = False) -> Finding:
    if field.is_level:
        return Finding(LEVEL_FIELD, "The bars differ only by chance.")
    who, prize = ("top-ten finisher", "top-ten places") if top_ten else ("winner", "wins")
    taken = f"{percent(ranks.best) if ranks.best else 'none'} of the {prize}"
    if field.best_tenth > 1:
        taken += f", and the best {field.best_tenth} together take {percent(ranks.best_tenth)}"
    only = "only " if ranks.median > field.best_tenth else ""
    return Finding(
        f"The {'typical' if tournaments > 1 else 'first'} {who} ranks {only}{ranks.median} of {field.contestants:,} "
        "in ability.",
        f"In {counted(tournaments, 'tournament')}, the most accurate contestant takes {taken}.",
    )


def standings(now: OneTournament, field: Field, asked: int) -> Finding:
    """Who leads once so many questions are settled, and why."""
    leader, size, over = now.winners[0], field.contestants, asked == field.questions
    when = "At the finish" if over else f"After {counted(asked, 'question')}"
    best_is = "" if field.is_level else f"The most accurate contestant is in place {now.place[0]:,}."
    if len(now.winners) > 1:
        tie = f"{when}, {len(now.winners):,} of the {size:,} contestants tie for first place."
        return Finding(tie, LEVEL_FIELD if field.is_level else best_is)
    if field.is_level:
        return Finding(LEVEL_FIELD, f"{when}, the best total is {now.score[leader]:,.2f}.")
    if leader == 0:
        verb = "wins" if over else "leads"
        return Finding(f"{when}, the most accurate contestant {verb}.", f"Their total is {now.score[0]:,.2f}.")
    error, luck = now.error[leader] - now.error[0], now.luck[0] - now.luck[leader]
    who = "winner" if over else "leader"
    return Finding(
        f"{when}, the {who} ranks {leader + 1} of {size:,} in ability.",
        f"{best_is} The {who}'s errors cost {score(abs(error), 2)} {'more' if error >= 0 else 'less'}, and "
        f"their luck was {score(abs(luck), 2)} {'better' if luck >= 0 else 'worse'}.",
    )


def lucky_days(outlook: Prospects, field: Field) -> Finding:
    best = outlook.luckiest
    if field.is_level:
        return Finding(LEVEL_FIELD, f"A lucky day is worth {2 * outlook.spread[0]:,.2f} in total score to any of them.")
    if not outlook.threats:
        return Finding(
            "Even on a lucky day, no rival beats the most accurate contestant's usual score.",
            "Any further error costs more than the extra luck it brings.",
        )
    threats = f"{counted(outlook.threats, 'rival')} would, on a lucky day, beat the most accurate one's usual score."
    if best == 0:
        return Finding(
            threats,
            "The most accurate contestant still has the best lucky day of all, but gets it no more often than anyone "
            "else. Their rivals have many chances between them.",
        )
    return Finding(
        f"On a lucky day, the best score belongs to ability rank {best + 1}, not rank 1.",
        f"Their errors usually cost {outlook.behind[best]:,.2f} in score, but on a lucky day they point toward what "
        f"happens and earn back {2 * outlook.spread[best]:,.2f}. In all, {threats}",
    )


def perfect_forecasters_luck(totals: ScoreDistribution) -> Finding:
    low, high = map(totals.quantile, USUAL)
    return Finding(
        f"Even a perfect forecaster totals anywhere from {low:,.1f} to {high:,.1f}, by luck alone.",
        f"Only one tournament in twenty falls outside that range. The mean is {totals.mean:,.2f} and the standard "
        f"deviation is {totals.sd:.2f}.",
    )


def one_on_one(duels: HeadToHead) -> Finding:
    beats = duels.beats.share
    return Finding(
        f"One on one, an error of 10 points beats an error of 15 in {percent(beats[2, 3])} of tournaments.",
        f"It beats an error of 20 in {percent(beats[2, 4])}, and 20 beats 25 in {percent(beats[4, 5])}. "
        "The paradox needs a crowd: it takes only one of many rivals to get lucky.",
    )


def precision_of_duels(duels: HeadToHead) -> str:
    return f"Each share's 95% interval is within ±{(duels.beats.high - duels.beats.share).max():.1%}."


def best_of_many_guessers(field: Field, winning_score: float) -> str:
    return (
        f"Now let {field.contestants} guessers enter, from {100 * field.min_error:.0f} to {100 * field.max_error:.0f} "
        f"points off 50%: the winning score averages {winning_score:,.1f}."
    )


def guesser_against_perfect(guesser: AllFifty, points_off: int) -> Finding:
    ties = f"They tie {percent(guesser.ties_perfect, 1)} of the time. " if guesser.ties_perfect else ""
    return Finding(
        f"Saying {50 - points_off}% or {50 + points_off}% at random beats a perfect forecaster "
        f"{percent(guesser.beats_perfect, 1)} of the time.",
        f"{ties}The perfect forecaster always scores {guesser.perfect_score:,g}. The guesser averages "
        f"{guesser.totals.mean:,.1f}, give or take {guesser.totals.sd:,.1f}.",
    )


def best_rules(medians: pd.DataFrame, field: Field) -> Finding:
    if field.is_level:
        return Finding("Everyone is equally able, so no rule can pick a better winner than a lottery would.")
    most_shared = medians["shared_error"].max()
    return Finding(
        f"When each errs alone, {_best_rule(medians, 0)} of {field.contestants:,}.",
        f"When {most_shared:.0%} of error is shared, {_best_rule(medians, most_shared)}.",
    )


def _best_rule(medians: pd.DataFrame, shared_error: float) -> str:
    best, second = medians[medians["shared_error"] == shared_error].nsmallest(2, "median_rank").to_dict("records")
    name, rival = (f"“{WINNING_RULES[row['rule']].label}”" for row in (best, second))
    verdict = f"{name} does best" if best["high"] < second["low"] else f"{name} and {rival} are too close to call"
    return f"{verdict}: the typical winner ranks {best['median_rank']}"


def whether_exaggerating_pays(results: pd.DataFrame) -> Finding:
    honest, *bolder = results.to_dict("records")
    best = max(bolder, key=lambda row: row["win_share"])
    before, after = (percent(row["win_share"], 1) for row in (honest, best))
    verdict = "makes no clear difference"
    if best["low"] > honest["high"] or best["high"] < honest["low"]:
        verdict = "pays" if best["win_share"] > honest["win_share"] else "hurts"
    return Finding(
        f"Exaggerating {verdict}: they win {before} of tournaments when honest, and {after} at {best['factor']:g}×.",
        f"Their average total Brier score goes from {honest['expected_score']:,.2f} to {best['expected_score']:,.2f}, "
        "where lower is better.",
    )


def questions_needed(plan: Plan, field: Field) -> Finding:
    who = f"the winner to be among the best {field.best_tenth} of {field.contestants:,}"
    if field.best_tenth == 1:
        who = f"the most accurate of {field.contestants} to win"
    aim, longest = f"{who}, {plan.goal:.0%} of the time", plan.trials.iloc[-1]
    if plan.questions is None:
        return Finding(
            f"Even {longest['questions']:,.0f} questions are too few for {aim}.",
            f"That is this page's limit for such a field, and the chance there is {percent(longest['chance'])}. "
            "Lower the goal, or try a field whose abilities differ more.",
        )
    if plan.high == plan.trials["questions"][0]:
        return Finding(f"As few as {plan.questions} questions are enough for {aim}.", "No shorter one was tried.")
    most = f"more than {longest['questions']:,.0f}" if plan.high is None else f"{plan.high:,}"
    return Finding(
        f"It takes about {plan.questions:,} questions for {aim}.",
        f"Allowing for chance in the simulation itself, the number is from {plan.low:,} to {most}.",
    )


def in_a_field_like_yours(ranks: RankSummary, field: Field) -> Finding:
    if field.is_level:
        why = "The scores spread no more than luck alone would make them, so the winner is as if drawn by lot."
        return Finding("This record shows no differences in skill.", why)
    return Finding(
        f"In such a field the winner is really the best {percent(ranks.best)} of the time.",
        f"The typical winner ranks {ranks.median} of {field.contestants:,} in ability.",
    )


def no_field(why: str) -> Finding:
    return Finding("This data set is not a contest.", why)
