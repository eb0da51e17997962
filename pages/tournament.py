from forecastlab.ui.story import View, story
from forecastlab.ui.tournament import duels, exaggerating, fifty, luck, planner, rules, single, why, winners, your_field

story(
    "tournament",
    {
        "Who wins?": [View(winners.TITLE, "Who wins?", winners.view)],
        "One tournament": [View("One tournament", "How does one tournament go?", single.view)],
        "Why": [
            View("Why", "Why do the middling win?", why.view),
            View("Head to head", "What about one on one?", duels.view),
            View("Coin flips", "Can a guesser win?", fifty.view),
            View("Luck", "How much is luck?", luck.view),
        ],
        "Ways out": [
            View("Ways out", "Would another rule help?", rules.view),
            View("Exaggerating", "Does exaggerating pay?", exaggerating.view),
        ],
        "Planner": [
            View("Planner", "How many questions are enough?", planner.view),
            View(your_field.TITLE, "What about my own contest?", your_field.view),
        ],
    },
)
