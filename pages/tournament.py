from forecastlab.ui.page import page
from forecastlab.ui.sections import views
from forecastlab.ui.tournament import duels, exaggerating, fifty, luck, planner, rules, single, why, winners

with page("tournament"):
    views(
        {
            "Who wins?": winners.view,
            "One tournament": single.view,
            "Why": why.view,
            "Luck": luck.view,
            "Head to head": duels.view,
            "Coin flips": fifty.view,
            "Ways out": rules.view,
            "Exaggerating": exaggerating.view,
            "Planner": planner.view,
        }
    )
