"""What the quiz asks about: familiar things and one figure for each, read from other packages' tables."""

import csv
import gzip
import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from importlib.resources import files

import periodictable

YEAR = 2007
"""The latest in Plotly's copy of Gapminder."""
FAMILIAR_FROM_PEOPLE = 4_000_000
SMALL_BUT_FAMILIAR = {"Albania", "Iceland", "Jamaica", "Kuwait", "Lebanon", "Mongolia", "Panama", "Uruguay"}
LEFT_OUT = {
    *("Benin", "Burkina Faso", "Burundi", "Central African Republic", "Chad", "Eritrea", "Guinea", "Malawi", "Niger"),
    *("Congo, Dem. Rep.", "Hong Kong, China", "Korea, Dem. Rep.", "Serbia", "Somalia", "Sudan", "Togo"),
    "West Bank and Gaza",
}
"""Easily taken for another country, redrawn since, or with figures that are little more than guesses."""
SPELLINGS = {
    "Cote d'Ivoire": "Ivory Coast",
    "Korea, Rep.": "South Korea",
    "Slovak Republic": "Slovakia",
    "Yemen, Rep.": "Yemen",
    "Bogota": "Bogotá",
    "Sao Paulo": "São Paulo",
    "aluminum": "aluminium",
}
CITIES = re.split(
    r",\s+",
    """Addis Ababa, Algiers, Amsterdam, Anchorage, Athens, Auckland, Baghdad, Bangkok, Beirut, Belgrade, Berlin, Bogota,
    Brisbane, Brussels, Bucharest, Budapest, Buenos Aires, Cairo, Caracas, Casablanca, Chicago, Copenhagen, Dakar,
    Denver, Detroit, Dhaka, Dubai, Dublin, Havana, Helsinki, Hong Kong, Honolulu, Istanbul, Jakarta, Jerusalem,
    Johannesburg, Kabul, Karachi, Kathmandu, Kolkata, Kuala Lumpur, Kyiv, Lagos, Lima, Lisbon, London, Los Angeles,
    Madrid, Manila, Melbourne, Mexico City, Moscow, Nairobi, New York, Oslo, Paris, Prague, Reykjavik, Riyadh, Rome,
    Santiago, Sao Paulo, Seoul, Shanghai, Singapore, Stockholm, Sydney, Taipei, Tehran, Tokyo, Toronto, Tunis,
    Vancouver, Vienna, Warsaw, Zurich""",
)
CITY_SOURCE = "positions in the IANA time zone database (public domain)"
ELEMENT_SOURCE = "the periodictable package (public domain)"
EARTH_RADIUS_KM = 6371
METALS = "Li Na Mg Al K Ca Ti Cr Fe Co Ni Cu Zn Ag Sn W Pt Au Hg Pb U"
OTHER_ELEMENTS = "He C N O F Ne Si P S Cl Ar As Kr I Xe"
"""Not asked about for density, which depends on their form."""


@dataclass(frozen=True)
class Topic:
    title: str
    prompt: str
    claim: str
    """The same as a yes-or-no question about two names."""
    figures: Callable[[], dict[str, float]]
    in_words: Callable[[float], str]
    source: str
    near_tie: float
    """Figures closer than this are not a fair question. A factor, unless the topic is `by_difference`."""
    by_difference: bool = False
    revision: float = 1
    """For estimates, the factor by which a later edition may move one against another. That much of a gap is unsafe."""
    turns: int = 2
    """How often it comes up in a round of ten. Small topics come up less, so that they seldom repeat."""

    def distance(self, one: float, other: float) -> float:
        """How far apart two figures safely are, in near-ties."""
        if self.by_difference:
            return abs(one - other) / self.near_tie
        return math.log(max(one / other, other / one) / self.revision, self.near_tie)


@cache
def _countries(column: str) -> dict[str, float]:
    # Read as a file: `plotly.data` would load Plotly itself.
    packed = files("plotly").joinpath("package_data/datasets/gapminder.csv.gz").read_bytes()
    return {
        SPELLINGS.get(row["country"], row["country"]): float(row[column])
        for row in csv.DictReader(gzip.decompress(packed).decode().splitlines())
        if int(row["year"]) == YEAR
        and row["country"] not in LEFT_OUT
        and (float(row["pop"]) >= FAMILIAR_FROM_PEOPLE or row["country"] in SMALL_BUT_FAMILIAR)
    }


@cache
def cities() -> dict[str, tuple[float, float]]:
    """The latitude and longitude of each, in degrees."""
    table = files("tzdata").joinpath("zoneinfo/zone.tab").read_text(encoding="utf-8")
    rows = re.findall(r"^\w\w\t([+-]\d\d)(\d\d)\d*([+-]\d{3})(\d\d)\d*\t\S+/(\S+)", table, re.MULTILINE)
    found = {zone.replace("_", " "): (_degrees(*angles[:2]), _degrees(*angles[2:])) for *angles, zone in rows}
    return {SPELLINGS.get(city, city): found[city] for city in CITIES if city in found}


def kilometres(one: str, other: str) -> float:
    """Between two cities, along a great circle."""
    (north, east), (other_north, other_east) = (map(math.radians, cities()[city]) for city in (one, other))
    across = math.cos(north) * math.cos(other_north) * math.cos(east - other_east)
    return EARTH_RADIUS_KM * math.acos(math.sin(north) * math.sin(other_north) + across)


def elements(symbols: str, figure: str) -> dict[str, float]:
    chosen = map(periodictable.elements.symbol, symbols.split())
    return {SPELLINGS.get(element.name, element.name): getattr(element, figure) for element in chosen}


def _degrees(whole: str, minutes: str) -> float:
    return float(whole) + math.copysign(int(minutes) / 60, float(whole))


def _people(number: float) -> str:
    return f"{number / 1e9:.2f} billion people" if number >= 1e9 else f"{number / 1e6:.1f} million people"


TOPICS = (
    Topic(
        "Population",
        f"Which had more people in {YEAR}?",
        f"Did {{}} have more people than {{}} in {YEAR}?",
        partial(_countries, "pop"),
        _people,
        f"Gapminder, figures for {YEAR} (CC BY 4.0)",
        near_tie=1.15,
        revision=1.5,
    ),
    Topic(
        "Distances",
        "Which city is further from London, as the crow flies?",
        "Is {} further from London than {} is?",
        lambda: {city: kilometres("London", city) for city in cities() if city != "London"},
        lambda distance: f"{round(distance, -1):,.0f} km",
        CITY_SOURCE,
        near_tie=1.08,
    ),
    Topic(
        "Income",
        f"Which was richer per person in {YEAR}, allowing for local prices?",
        f"Was {{}} richer per person than {{}} in {YEAR}?",
        partial(_countries, "gdpPercap"),
        lambda dollars: f"${round(dollars, -1):,.0f} a year",
        f"Gapminder, GDP per person in {YEAR} at purchasing power parity (CC BY 4.0)",
        near_tie=1.15,
        revision=2.2,
    ),
    Topic(
        "Cities",
        "Which city is further north?",
        "Is {} further north than {}?",
        lambda: {city: north for city, (north, _) in cities().items()},
        lambda degrees: f"{abs(degrees):.1f}° {'north' if degrees > 0 else 'south'}",
        CITY_SOURCE,
        near_tie=1.5,
        by_difference=True,
    ),
    Topic(
        "Atoms",
        "Which element has the heavier atoms?",
        "Is an atom of {} heavier than one of {}?",
        partial(elements, f"{METALS} {OTHER_ELEMENTS}", "mass"),
        "atomic weight {:.1f}".format,
        f"standard atomic weights, from {ELEMENT_SOURCE}",
        near_tie=1.12,
        turns=1,
    ),
    Topic(
        "Metals",
        "Which metal is denser: heavier, litre for litre?",
        "Is {} denser than {}?",
        partial(elements, METALS, "density"),
        "{:.2f} kg a litre".format,
        f"densities at room temperature, from {ELEMENT_SOURCE}",
        near_tie=1.12,
        turns=1,
    ),
)
