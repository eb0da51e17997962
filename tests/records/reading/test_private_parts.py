import inspect

import numpy as np
import pandas as pd

from forecastlab.records.reading.sheets import cells


def test_names_become_the_same_labels_without_the_private_shortcut_of_pandas():
    source = inspect.getsource(cells.as_labels)
    assert "_from_fastpath" in source
    exec(source.replace("_from_fastpath", "_renamed"), without := dict(vars(cells)))
    for as_labels in (cells.as_labels, without["as_labels"]):
        labels = as_labels(np.array([1, 0, 1]), pd.Index(["Ann", "Bob"]))
        assert (labels.tolist(), labels.categories.tolist()) == (["Bob", "Ann", "Bob"], ["Ann", "Bob"])
