"""Questions whose answer is a number that nobody will revise, rounds of them, and the lesson between two rounds."""

import math
import random
from collections.abc import Collection, Iterator, Mapping
from functools import cache
from itertools import combinations, permutations, product
from typing import Any, NamedTuple

import periodictable
from scipy import constants

from forecastlab.workshop.dealing import ROUND_SIZE, deal, in_turn
from forecastlab.workshop.ranges import amount
from forecastlab.workshop.topics import CITY_SOURCE, ELEMENT_SOURCE, METALS, cities, elements, kilometres

UNIT_SOURCE = "the definitions of the units, from SciPy"
SHORTEST_KM, SHORT_HAUL_KM, LONG_HAUL_KM = 300, 2500, 7000
"""Under the first, it would matter where in a city one starts."""
SEASONS_FROM_LATITUDE = 30
SUNRISE_DEGREES, TILT_DEGREES = -0.833, 23.44
"""The sun's centre is this far below the horizon when its rim appears; and the lean of the Earth's axis."""
LITRES = {
    "a cube 10 cm on each side": 1,
    "a soccer ball 22 cm across": math.pi / 6 * 2.2**3,
    "a tennis ball 6.7 cm across": math.pi / 6 * 0.67**3,
    "a door 2 m by 80 cm by 4 cm": 64,
    "a broom handle 120 cm long and 2.5 cm thick": math.pi / 4 * 0.25**2 * 12,
}
COMPOUNDS = {"table salt": "NaCl", "sugar": "C12H22O11", "marble": "CaCO3", "quartz": "SiO2", "alcohol": "C2H6O"}
COMPOUNDS |= {"baking soda": "NaHCO3", "caffeine": "C8H10N4O2", "fool's gold": "FeS2", "aspirin": "C9H8O4"}
COMPOUNDS |= {"water": "H2O", "ammonia": "NH3", "laughing gas": "N2O", "saltpetre": "KNO3", "vitamin C": "C6H8O6"}
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
UNITS = (
    {"inches": constants.inch, "feet": constants.foot, "yards": constants.yard, "centimetres": 0.01, "metres": 1}
    | {"a mile": constants.mile, "a nautical mile": constants.nautical_mile, "a marathon": 42_195},
    {"square feet": constants.foot**2, "square metres": 1, "square yards": constants.yard**2, "acres": constants.acre}
    | {"an acre": constants.acre, "a hectare": constants.hectare, "a square mile": constants.mile**2},
    {"US fluid ounces": constants.fluid_ounce, "litres": constants.liter, "US gallons": constants.gallon}
    | {"a barrel of oil": constants.barrel, "a cubic foot": constants.foot**3, "a cubic metre": 1}
    | {"an Olympic pool, 50 m by 25 m by 2 m": 2500, "cubic inches": constants.inch**3, "teaspoons of 5 ml": 5e-6},
    {"grams": constants.gram, "ounces": constants.ounce, "pounds": constants.pound}
    | {"a pound": constants.pound, "a kilogram": 1, "a metric tonne": 1000, "a US ton": constants.short_ton},
    {"seconds": 1, "minutes": constants.minute, "a week": constants.week, "a leap year": 366 * constants.day}
    | {"hours": constants.hour, "days": constants.day, "a billion seconds": 1e9, "a million minutes": 6e7},
)
"""In each family, small units are plural and are counted in the large ones, which take an article."""
PRACTICE = "Lesson"
"""The topic of the lesson's questions."""
LESSON: tuple[dict[str, Any], ...] = (
    {
        "title": "Ask about each end apart",
        "advice": "A best guess with a little added each way comes out too narrow. Forget your best guess. Think of "
        "one reason why the answer might be far smaller, then of one why it might be far larger.",
        "ends": ["I would be surprised if it were under", "I would be surprised if it were over"],
    },
    {
        "title": "Bet on it",
        "advice": "Give a range, then choose how to win a prize: if your range holds the truth, or if a wheel stops on "
        "one of 9 slices in 10. If the wheel tempts you, you are not 90% sure.",
        "bet": True,
    },
    {
        "title": "Narrow from the absurd",
        "advice": "This range starts so wide that it cannot be wrong. Bring each end in for as long as you are sure, "
        "and stop at the first step that you would not swear to.",
        "start": [50, 50_000],
    },
)


class RangeQuestion(NamedTuple):
    topic: str
    text: str
    truth: float
    """Rounded as it is shown, so that a range which seems to hold it does."""
    unit: str
    source: str
    names: tuple[str, ...]
    """What its answer tells about."""
    step: Mapping[str, Any] = {}
    """Of the lesson, if it is practice for one."""

    @property
    def wordings(self) -> tuple[str, ...]:
        return (self.text,)

    @property
    def form(self) -> dict[str, Any]:
        """What a phone may know before the reveal."""
        return {"unit": self.unit, **self.step}

    @property
    def solution(self) -> str:
        return f"It is {amount(self.truth, self.unit)}. Source: {self.source}."


Questions = Iterator[RangeQuestion]


def _question(topic: str, text: str, truth: float, unit: str, source: str, *names: str) -> RangeQuestion:
    """A whole number is exact. Any other is given to three figures."""
    return RangeQuestion(topic, text, truth if isinstance(truth, int) else float(f"{truth:.3g}"), unit, source, names)


def _distances(nearest: float, furthest: float) -> Questions:
    for one, other in combinations(cities(), 2):
        if nearest <= (distance := kilometres(one, other)) < furthest:
            text = f"How far is it from {one} to {other}, as the crow flies?"
            yield _question("Places", text, distance, "km", CITY_SOURCE, one, other)


def _daylight() -> Questions:
    for city, (degrees, _) in cities().items():
        if abs(degrees) >= SEASONS_FROM_LATITUDE:
            latitude, sun, rim = map(math.radians, (abs(degrees), -TILT_DEGREES, SUNRISE_DEGREES))
            cosine = (math.sin(rim) - math.sin(latitude) * math.sin(sun)) / (math.cos(latitude) * math.cos(sun))
            text = f"How long is the shortest day of the year in {city}, from sunrise to sunset?"
            yield _question("Places", text, 24 * math.acos(cosine) / math.pi, "hours", CITY_SOURCE, city)


def _weights() -> Questions:
    for (metal, density), (thing, litres) in product(elements(METALS, "density").items(), LITRES.items()):
        if metal != "mercury":  # a liquid
            text = f"What would {thing} weigh, if it were solid {metal}?"
            source = f"{density:.3g} kg a litre, its density in {ELEMENT_SOURCE}"
            yield _question("Materials", text, density * litres, "kg", source, metal, thing)


def _ingredients() -> Questions:
    for compound, formula in COMPOUNDS.items():
        for element, share in periodictable.formula(formula).mass_fraction.items():
            text = f"How much of a kilogram of pure {compound} ({formula.translate(SUBSCRIPTS)}) is {element.name}?"
            yield _question("Materials", text, 1000 * share, "grams", f"atomic weights in {ELEMENT_SOURCE}", compound)


def _conversions() -> Questions:
    for family in UNITS:
        for (small, part), (large, whole) in permutations(family.items(), 2):
            times = whole / part
            is_plain = times < 20 or math.isclose(times, float(f"{times:.1g}"))
            if large.startswith(("a ", "an ")) and not small.startswith(("a ", "an ")) and not is_plain:
                text, unit = f"How many {small} are there in {large}?", small.partition(" of ")[0]
                yield _question("Measures", text, times if times < 100 else round(times), unit, UNIT_SOURCE, large)


def _growth() -> Questions:
    for rate, years in product((2, 3, 4, 5, 7), (40, 60, 80, 100)):
        text = f"A town of 1,000 people grows by {rate}% a year. How many live there after {years} years?"
        source = f"1,000 × {1 + rate / 100:g} to the power of {years}"
        yield _question("Numbers", text, round(1000 * (1 + rate / 100) ** years), "people", source, "growth")
    for rate, days in product((3, 5, 8, 10), (20, 30, 45, 60)):
        text = f"A tank of 10,000 litres loses {rate}% of what is in it each day. What is left after {days} days?"
        source = f"10,000 × {1 - rate / 100:g} to the power of {days}"
        yield _question("Numbers", text, 10_000 * (1 - rate / 100) ** days, "litres", source, "decay")
    for folds in range(14, 30, 2):
        text = f"Paper is 0.1 mm thick. How thick would it be if you could fold it in half {folds} times?"
        yield _question("Numbers", text, 2**folds / 10_000, "metres", f"0.1 mm, doubled {folds} times", "folds")


def _counts() -> Questions:
    for people, size in product((12, 15, 20, 30), (3, 4, 5, 6)):
        text = f"How many different teams of {size} can be picked from {people} people?"
        yield _question("Numbers", text, math.comb(people, size), "teams", f"{people} choose {size}", "teams")
    for books in range(7, 14):
        text = f"In how many different orders can {books} books stand on a shelf?"
        yield _question("Numbers", text, math.factorial(books), "orders", f"1 × 2 × … × {books}", "orders")
    for size in (20, 30, 50, 80, 100, 150, 250, 400, 600):
        text = f"Stickers are sold singly, at random. On average, how many must you buy to collect all {size}?"
        bought = sum(size / missing for missing in range(1, size + 1))
        yield _question("Numbers", text, bought, "stickers", f"{size} × (1 + 1/2 + … + 1/{size})", "stickers")


@cache
def shelves() -> dict[str, list[RangeQuestion]]:
    kinds = {
        "near": _distances(SHORTEST_KM, SHORT_HAUL_KM),
        "far": _distances(SHORT_HAUL_KM, LONG_HAUL_KM),
        "very far": _distances(LONG_HAUL_KM, math.inf),
        "daylight": _daylight(),
        "weights": _weights(),
        "ingredients": _ingredients(),
        "conversions": _conversions(),
        "growth": _growth(),
        "counts": _counts(),
    }
    return {kind: list(questions) for kind, questions in kinds.items()}


def range_round(chance: random.Random, size: int = ROUND_SIZE, asked: Collection[str] = ()) -> list[RangeQuestion]:
    """Every round of ten has the same mix of kinds, so that two people's rounds are about as hard."""
    return deal([shelves()[kind] for kind in in_turn([*shelves(), "weights"], size, chance)], chance, asked)


def range_lesson(chance: random.Random, asked: Collection[str] = ()) -> list[RangeQuestion]:
    """A question to practise each step of the lesson on."""
    practice = deal([shelves()[kind] for kind in ("weights", "conversions", "far")], chance, asked)
    return [question._replace(topic=PRACTICE, step=step) for question, step in zip(practice, LESSON, strict=True)]
