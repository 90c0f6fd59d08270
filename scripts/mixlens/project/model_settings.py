"""A study's own parameters for its models, tried before any job could crash on them."""

import inspect
import re
import warnings
from collections.abc import Iterator
from typing import Any

from mixlens.core.settings.study import Study
from mixlens.errors import unknown
from mixlens.fitting.choice import Choice
from mixlens.models import Model, Params, get_model
from mixlens.recipes import get_recipe

TRIAL_SHAPE = (60, 40)
_EXPONENT = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)e[+-]?\d+", re.IGNORECASE)


def with_numbers(settings: dict[str, Params]) -> dict[str, Params]:
    """YAML reads 1e-3 as text.

    >>> with_numbers({"svr": {"tol": "1e-3", "max_iter": "1e4", "gamma": "auto"}})
    {'svr': {'tol': 0.001, 'max_iter': 10000, 'gamma': 'auto'}}
    """

    def number(value: Any) -> Any:
        if not (isinstance(value, str) and _EXPONENT.fullmatch(value)):
            return value
        return int(float(value)) if float(value).is_integer() else float(value)

    return {name: {key: number(v) for key, v in own.items()} for name, own in settings.items()}


def parameter_problems(study: Study, name: str) -> Iterator[str]:
    model, own = get_model(name), study.model_settings.get(name, {})
    ranges = study.search_ranges.get(name, {})
    yield from unknown(f"searched parameter of {name}", ranges, list(model.space))
    for key, (low, high) in ranges.items():
        if not 0 < low < high:
            yield f"the range of {name}'s {key} must be positive and run from low to high."
    if own and model.knows_labs:
        yield f"{name} has no parameters to set: it finds its own."
    elif own:
        accepted = [
            *inspect.signature(model.regressor).parameters,
            *model.build({}, 0).get_params(),
        ]
        yield from list(unknown(f"parameter of {name}", own, accepted)) or _refusals(study, name)


def _refusals(study: Study, name: str) -> Iterator[str]:
    model, own = get_model(name), study.model_settings[name]
    # What is given for each input cannot be tried without the data.
    own = {k: v for k, v in own.items() if not isinstance(v, list | dict) and "constraint" not in k}
    searched = {key: values.low for key, values in model.space.items()}
    try:
        _fit_briefly(model, Choice(name, get_recipe(study.recipe).setting, own).params)
        if study.tuning.search != "none":
            _fit_briefly(model, searched | own)
    except Exception as error:  # Each library has its own types.
        yield f"model_settings.{name}: {str(error).strip().splitlines()[0]}"
        return
    try:
        if study.tuning.search == "fast":
            model.effort(searched | own)
    except TypeError:
        yield f"model_settings.{name}: the fast search needs a number for each of {[*searched]}."


def _fit_briefly(model: Model, params: Params) -> None:
    import numpy as np  # Not at the top: most configs set no parameter.
    import pandas as pd

    if model.ensemble and isinstance(trees := params.get(model.ensemble.size), int):
        params = params | {model.ensemble.size: min(trees, 2)}
    inputs = pd.DataFrame(np.random.default_rng(0).random(TRIAL_SHAPE))
    with warnings.catch_warnings(action="ignore"):
        model.build(params, 0).fit(inputs, inputs[0] + 1)
