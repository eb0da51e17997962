"""All that a scene is told: the settings in a link, and the visitor's data set."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from urllib.parse import urlencode

from forecastlab.core.checks import InputError
from forecastlab.core.wording import shortened
from forecastlab.scenes.dataset import Dataset
from forecastlab.scenes.settings import Setting, Value, Values


def _raise(key: str, reason: str) -> None:
    raise InputError(reason)


@dataclass(frozen=True)
class Given:
    """
    >>> from forecastlab.scenes.settings import RULE, SEED
    >>> given = Given({"rule": ["Log"]})
    >>> given[RULE], given[SEED], (given | {SEED: 7})[SEED]
    ('log', 0, 7)
    """

    link: Mapping[str, list[str]] = field(default_factory=dict)
    dataset: Dataset | None = None
    private: Mapping[str, list[str]] = field(default_factory=dict)
    """The private settings, spelled as a link would spell them."""
    reject: Callable[[str, str], None] = _raise
    """Is told the key of a value that cannot be used, and why. If it returns, the default is used."""

    def __getitem__(self, setting: Setting[Value]) -> Value:
        texts = self.texts(setting.key, setting.private)
        try:
            return setting.parse(texts) if texts else setting.default
        except ValueError:
            if not setting.private:
                asked = shortened(f"{setting.key}={', '.join(texts)}", 60)
                self.reject(setting.key, f"The link's “{asked}” was not used: it must be {setting.allowed}.")
            return setting.default

    def __or__(self, values: Values) -> "Given":
        link, private = dict(self.link), dict(self.private)
        for setting, value in values.items():
            (private if setting.private else link)[setting.key] = setting.parameters(value)
        return replace(self, link=link, private=private)

    def texts(self, key: str, private: bool = False) -> list[str]:
        return (self.private if private else self.link).get(key, [])

    @property
    def query(self) -> str:
        """What follows the question mark in a link to these settings."""
        return urlencode(self.link, doseq=True)

    def holds(self, values: Values) -> bool:
        return all(self[setting] == value for setting, value in values.items())

    @property
    def data(self) -> Dataset:
        """The data set, in a view that cannot do without one."""
        if self.dataset is None:
            raise InputError("This view needs a data set.")
        return self.dataset
