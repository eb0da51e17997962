"""The contest's result."""

from forecastlab.records.findings.answers import who_did_best
from forecastlab.records.findings.ranking import COLUMNS, leaderboard_notes
from forecastlab.scenes.given import Given
from forecastlab.scenes.scene import Details, Scene, View
from forecastlab.scenes.your_forecasts.common import code, review_of

METHOD = r"""
**Ranking.** Plain means reward picking easy questions. So every score is fitted as
$\text{forecaster's factor} \times \text{question's factor}$, over the questions that two or more people answered.
With no skipped questions the result is simply the mean score. Or a skip can count as the mean score on that question.

**Through time.** A plain score is the average over the time that the person had a forecast standing. For ranking, time
without one counts as the mean score of those standing, so a last-minute forecast earns almost nothing.

**Options.** A question is one unit, however many options it has. Its Brier score is $\tfrac12 \sum (p - y)^2$.

**Metaculus scores** use the probability $P$ given to what happened, held within 0.1% and 99.9%:
baseline $= 100 \ln(KP) / \ln K$ for $K$ options, and peer $= 100\,(\ln P - \text{the others' mean} \ln P)$.
Through time they are summed over the scheduled life, and time without a forecast adds nothing.

""" + "\n".join(f"- **{column.label}.** {column.meaning}" for column in COLUMNS.values())


def scene(given: Given) -> Scene:
    review = review_of(given)
    details = Details(METHOD, lambda: review.leaderboard, code(given, "leaderboard"))
    notes = " ".join(["Lower scores are better.", *leaderboard_notes(review)])
    return Scene("", who_did_best(review), caption=notes, details=details)


VIEW = View("Leaderboard", "Who did best?", scene, data=True)
