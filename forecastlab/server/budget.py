"""How the server shares out its memory. tests/benchmarks/memory.py tries these figures on a real server."""

from typing import NamedTuple

import streamlit as st

from forecastlab.core.checks import InputError
from forecastlab.records.reading import limits
from forecastlab.records.reading.limits import READING_COSTS, Limits, two_digits
from forecastlab.server.machine import FEWEST_MEGABYTES, MEGABYTE, memory

SERVER_ITSELF = 350 * MEGABYTE
"""With a class connected, the examples loaded, and a margin."""
JOB_COSTS = READING_COSTS._replace(megabytes=10 * MEGABYTE, forecasts=1000)
"""A file is not only read: its analysis and its report take more for each forecast."""
SIMULATION_BYTES = 150 * MEGABYTE


class Budget(NamedTuple):
    """In bytes, unless the name says otherwise."""

    slow_work: int
    """For all slow jobs together, or for one alone."""
    results: int
    """What is remembered with data sets."""
    held: int
    """All visitors' files, and their tables."""
    arriving: int
    simulations: int
    """The results that all visitors share."""
    downloads: int
    untidy: int
    """What may be free and not yet given back."""
    quick_jobs: int
    file: Limits
    forecasters: int
    text_megabytes: int
    """Of a table's names, questions and other words, each counted once."""
    pasted_characters: int

    @property
    def reading(self) -> int:
        """What a file within the limits may need. Its size does not tell, as it may be packed."""
        return self.file.forecasts * READING_COSTS.forecasts + self.file.megabytes * READING_COSTS.megabytes

    def job_bytes(self, forecasts: int) -> int:
        """What the analysis of so many may need, if they are in the costliest shape."""
        return SIMULATION_BYTES + 2 * forecasts * JOB_COSTS.forecasts

    @classmethod
    def of(cls, total: int) -> "Budget":
        room = max(total, FEWEST_MEGABYTES * MEGABYTE) - SERVER_ITSELF

        def share(percent: int, most_megabytes: int) -> int:
            return min(room * percent // 100, most_megabytes * MEGABYTE)

        slow_work = share(45, 5000)
        file = limits.within(slow_work, JOB_COSTS)
        file = file._replace(megabytes=min(file.megabytes, st.get_option("server.maxUploadSize")))
        return cls(
            slow_work=slow_work,
            results=share(15, 2000),
            held=share(18, 1000),
            arriving=share(5, 300),
            simulations=share(3, 200),
            downloads=share(2, 200),
            untidy=share(4, 200),
            quick_jobs=min(2 + room // (500 * MEGABYTE), 8),
            file=file,
            # The report's first 20,000 people cost ten times what the rest do.
            forecasters=min(two_digits(max(slow_work // 15_000, (slow_work - 250 * MEGABYTE) // 1500)), file.forecasts),
            text_megabytes=slow_work // (30 * MEGABYTE),
            pasted_characters=min(file.megabytes * MEGABYTE // 20, 2_000_000),
        )


st.secrets.load_if_toml_exists()  # Community Cloud gives settings as secrets, which this puts in the environment
try:
    BUDGET = Budget.of(memory())
except InputError as error:
    raise SystemExit(str(error)) from None
