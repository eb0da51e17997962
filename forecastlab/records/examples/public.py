"""Real forecast records. Each is downloaded from a pinned address when first asked for, checked, and kept."""

import math
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from urllib.parse import quote

import numpy as np
import pandas as pd
import platformdirs

from forecastlab.core import checks
from forecastlab.core.checks import InputError
from forecastlab.records.reading.reader import read_forecasts
from forecastlab.records.table import ForecastTable

HOST = "https://raw.githubusercontent.com"
_SECONDS_TO_CONNECT_AND_READ = (2, 15)


@dataclass(frozen=True)
class PublicRecord:
    title: str
    description: str
    credit: str
    licence: str
    repository: str
    commit: str
    checksums: dict[str, str]
    """The SHA-256 of each file, by its path in the repository."""
    prepare: Callable[..., ForecastTable]

    @property
    def link(self) -> str:
        return f"https://github.com/{self.repository}/tree/{self.commit}"


def public_record(name: str) -> ForecastTable:
    """A real, public forecast record.

    The first call downloads it, unless its files are in the folder that the variable `FORECASTLAB_DATA` names.

    Parameters
    ----------
    name : str
        - "midterms": three election models on the US races of 2018.
        - "games": a model each for the NFL and the NBA, over seven seasons.
        - "world_cup": one model's win, draw and loss in three men's World Cups.
        - "governors": three election models, updated daily.
        - "flares": nine methods on solar flares.
        - "replications": four panels of researchers on whether a finding will replicate.

    Returns
    -------
    ForecastTable
        Its `notes` describe the record, and give its credit and licence.

    Examples
    --------
    >>> import forecastlab as fl
    >>> fl.public_record("midterms").forecasters  # doctest: +SKIP
    ['538-classic', '538-deluxe', '538-lite']
    >>> fl.public_record("weather")  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    forecastlab.core.checks.InputError: The public record must be one of midterms, games, ...; got 'weather'.
    """
    record = PUBLIC[checks.one_of(name, "The public record", PUBLIC)]
    table = record.prepare(*(_fetch(record, path) for path in record.checksums))
    return table.described(notes=(record.description, f"Data: {record.credit} ({record.licence})."))


def _fetch(record: PublicRecord, path: str) -> Path:
    import pooch  # slow to import, and only a public record needs it

    name = PurePosixPath(path).name
    folder = os.environ.get("FORECASTLAB_DATA") or platformdirs.user_cache_dir("forecastlab")
    address = f"{HOST}/{record.repository}/{record.commit}/{quote(path)}"
    download = pooch.HTTPDownloader(timeout=_SECONDS_TO_CONNECT_AND_READ)
    try:
        return Path(pooch.retrieve(address, record.checksums[path], name, folder, downloader=download))
    except ValueError:
        problem = "the download is not the published file (its checksum differs), and was thrown away"
    except PermissionError:
        problem = "the folder for public records (FORECASTLAB_DATA) cannot be written to"
    except OSError:
        problem = "it could not be downloaded. Check the network connection"
    raise InputError(f"This record needs {name}, but {problem}.")


def _midterms(results: Path) -> ForecastTable:
    races = pd.read_csv(results)
    forecasts = {
        "forecaster": "538-" + races["version"],
        "question": races["race"],
        "probability": races["Democrat_WinProbability"],
        "outcome": races["Democrat_Won"].mask(races["uncalled"] == 1),
        "group": races["branch"],
    }
    return read_forecasts(pd.DataFrame(forecasts))


def _games(nfl: Path, nba: Path) -> ForecastTable:
    games = pd.concat([pd.read_csv(nfl).assign(league="NFL"), pd.read_csv(nba).assign(league="NBA")], ignore_index=True)
    forecasts = {
        "forecaster": "538-" + games["league"],
        "question": games["date"] + ": " + games["team1"] + " beat " + games["team2"],
        "probability": games["prob1"],
        "outcome": games["prob1_outcome"],
        "time": games["date"],
        "group": games["league"],
    }
    return read_forecasts(pd.DataFrame(forecasts))


def _world_cup(results: Path) -> ForecastTable:
    matches = pd.read_csv(results)
    chances = {"First team wins": "prob1", "Draw": "probtie", "Second team wins": "prob2"}
    happened = matches[[f"{column}_outcome" for column in chances.values()]].to_numpy().argmax(axis=1)
    forecasts = {
        "forecaster": "538-SPI",
        "question": matches["date"] + ": " + matches["team1"] + " v " + matches["team2"],
        **{option: matches[column] for option, column in chances.items()},
        "outcome": np.array(list(chances))[happened],
        "time": matches["date"],
        "group": matches["season"],
    }
    return read_forecasts(pd.DataFrame(forecasts), option_columns=list(chances))


def _governors(days: Path) -> ForecastTable:
    democrats = pd.read_csv(days).query("party == 'D'")
    forecasts = {
        "forecaster": democrats["forecast_type"],
        "question": democrats["state"] + " " + democrats["year"].astype("str"),
        "probability": democrats["probwin"],
        "outcome": democrats["probwin_outcome"],
        "time": democrats["forecast_date"],
        "deadline": democrats["election_date"],
        "question_text": "Will " + democrats["candidate"] + " win in " + democrats["state"] + "?",
        "group": democrats["year"],
    }
    return read_forecasts(pd.DataFrame(forecasts))


def _flares(days: Path) -> ForecastTable:
    methods = ["ASSA", "CLIM120", "DAFFS", "GDAFFS", "MCEVOL", "MCSTAT", "NICT", "NOAA", "SIDC"]
    frame = pd.read_csv(days).replace(-0.01, math.nan)
    frame.loc[frame[methods].isna().any(axis=1), methods] = None
    frame = frame[[*methods, "rlz.C1"]].assign(question="C1-" + frame["VALID_DATE"])
    table = read_forecasts(frame.rename(columns={"GDAFFS": "DAFFS-G", "rlz.C1": "outcome"}), ignore="")
    return table.described(set_aside=table.set_aside[["row", "question"]].assign(reason="not forecast by all nine"))


def _replications(surveys: Path, studies: Path) -> ForecastTable:
    joined = pd.read_csv(surveys).merge(pd.read_csv(studies), how="left", on=["project", "finding_id"])
    forecasts = {
        "forecaster": joined["forecaster_id"],
        "question": joined["project"] + "-" + joined["finding_id"].astype("str"),
        "probability": joined["response"],
        "outcome": joined["replicated"],
        "question_text": "Will " + joined["cite"] + " replicate?",
        "group": joined["project"],
    }
    return read_forecasts(pd.DataFrame(forecasts))


PUBLIC = {
    "midterms": PublicRecord(
        "US midterms 2018",
        "Three versions of an election model give the Democrat's chance in each race that has been called.",
        "FiveThirtyEight",
        "CC BY 4.0",
        "fivethirtyeight/data",
        "fcf572c4fba05a42f1f34f415bd5e6dc389efd68",
        {
            "forecast-review/forecast_results_2018.csv": (
                "f06b04061ecf9af5996c433b9b9de3be2045ef615e53bfdf794ebae587e136a8"
            )
        },
        _midterms,
    ),
    "games": PublicRecord(
        "NFL and NBA games",
        "A model for each league gives the first-named team's chance in each game of seven seasons. Draws are void.",
        "FiveThirtyEight",
        "CC BY 4.0",
        "fivethirtyeight/checking-our-work-data",
        "f6d5b2e1d6da2889345d381c41431f9a4ee208dd",
        {
            "nfl_games.csv": "09290d7dfd41f18f584c007a5749bd788bedee1260de865783c68314ad8ab23d",
            "nba_games.csv": "fb99d5a4870ae761684313b36433926f9f53b0e0d272b922c73aa287da20ab20",
        },
        _games,
    ),
    "world_cup": PublicRecord(
        "World Cup matches",
        "One model gives the chances of a win, a draw and a loss in each match of three men's World Cups.",
        "FiveThirtyEight",
        "CC BY 4.0",
        "fivethirtyeight/checking-our-work-data",
        "f6d5b2e1d6da2889345d381c41431f9a4ee208dd",
        {"world_cup_matches_men.csv": "dfeb490133e0dd0707e531a42423f0f7b9a7b0d01d80f089103f631613b1ddd8"},
        _world_cup,
    ),
    "governors": PublicRecord(
        "US governors, day by day",
        "Three versions of an election model update the Democrat's chance in each race, daily until election day.",
        "FiveThirtyEight",
        "CC BY 4.0",
        "fivethirtyeight/checking-our-work-data",
        "f6d5b2e1d6da2889345d381c41431f9a4ee208dd",
        {"governors_elections.csv": "213b13c16b80517315688c99abf3d3efa01285eec27ab37c6bd7e0cf0e9725d5"},
        _governors,
    ),
    "flares": PublicRecord(
        "Solar flares",
        "Nine methods give the chance of a solar flare of class C1.0 or more, on the days when all nine forecast.",
        "Leka and Park (2019), prepared by Dimitriadis, Gneiting and Jordan (2021) in a GPL-3 package",
        "CC0",
        "TimoDimi/replication_DGJ20",
        "193cf2fd986544c42abd01a1c94de17f4fc04a0a",
        {"data/SF.FC.C1.csv": "dfe181aa2bb41852f754f9487ca04bfe568ec19a6b21e1b13e7ab28951951773"},
        _flares,
    ),
    "replications": PublicRecord(
        "Will this study replicate?",
        "Four separate panels of researchers give the chance that a published finding holds up when tested again.",
        "Gordon, Viganola, Dreber, Johannesson and Pfeiffer (2021)",
        "CC0",
        "MichaelbGordon/pooledmaRket",
        "8585751e6dcc4729be51126fcdbab9db833869ff",
        {
            "All Survey Data.csv": "f4ba748a42b4e9ad1ae799f1a212999e4808fdd8c58d031c852ac9d28789f552",
            "All Study Data.csv": "57e43419de887184136ce332ca122e5000a405fe1a089eb301f7c72667b316ca",
        },
        _replications,
    ),
}
