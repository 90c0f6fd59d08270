"""A config is checked before any job runs, and the docs list all of it."""

import pandas as pd
import pytest
from pydantic import BaseModel

from mixlens import recipes
from mixlens.core.expressions import Expression
from mixlens.core.settings.study import Study
from mixlens.errors import InputError
from mixlens.outputs.catalogue import catalogue
from mixlens.project.config import load_studies, read_config
from support import ROOT, study

CUSTOM = {"recipe": "custom", "target": "y", "features": ["a"]}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"modles": ["rf"]}, "unknown key 'modles'. The nearest is 'models'"),
        ({"split": {"fold": 3}}, "split: unknown key 'fold'. The nearest is 'folds'"),
        ({"split": {"folds": "many"}}, "split.folds: Input should be a valid integer"),
        ({"recipe": "uhcp"}, "nearest is 'uhpc'"),
        ({"models": ["catbost"]}, "nearest is 'catboost'"),
        ({"columns": {"cemnt": "C"}}, "nearest is 'cement'"),
        ({"model_settings": {"rf": {"max_dept": 3}}}, "nearest is 'max_depth'"),
        ({"exclude": [{"rows": 4}]}, "reason: Field required"),
        ({"extra_inputs": ["strength_mpa"]}, "cannot be an input"),
        ({"recipe": "custom"}, "needs `target` and `features`"),
        (CUSTOM | {"features": ["y"]}, "cannot be an input"),
        (CUSTOM | {"derived": {"b": "y / a"}}, "cannot be an input"),
        (CUSTOM | {"derived": {"b": "__import__('os')"}}, "not arithmetic"),
    ],
)
def test_mistakes_are_named(settings, message):
    with pytest.raises(InputError) as caught:
        study(**{"recipe": "uhpc"} | settings)
    assert message in str(caught.value)


def test_a_study_overrides_shared_settings_which_override_the_recipes():
    own = {"recipe": "scm", "data": "a.csv", "split": {"strata": 2}}
    split = load_studies({"split": {"strata": 9, "source_folds": 4}, "studies": {"a": own}})[
        "a"
    ].split
    assert (split.strata, split.source_folds, split.folds) == (2, 4, 10)


def test_shipped_settings_are_the_defaults():
    shipped, default = load_studies(read_config(ROOT / "config.yaml"))["ash"], study(recipe="scm")
    assert (shipped.seed, shipped.figures) == (default.seed, default.figures)


@pytest.mark.parametrize("text", ["a.real", "a[0]", "open(a)", "a if a else a", "'a'", "lambda: a"])
def test_expressions_are_arithmetic_only(text):
    with pytest.raises(ValueError, match="not arithmetic"):
        Expression(text)


def test_expressions():
    table = pd.DataFrame({"a": [8.0, 1.0], "w/b [%]": [2.0, 0.0]})
    assert list(Expression("1 + sqrt(a / `w/b [%]`) ^ 3")(table).fillna(-1)) == [9, -1]
    assert Expression("a * 9 ^ 9 ^ 9")(table).isna().all()


def test_docs_list_every_setting_column_and_output():
    def missing(pages, names):
        text = "".join(page.read_text(encoding="utf-8") for page in (ROOT / "docs").glob(pages))
        return [name for name in names if f"`{name}`" not in text]

    settings = []
    for name, field in Study.model_fields.items():
        section = isinstance(field.default, BaseModel)
        settings += (
            [f"{name}.{key}" for key in field.annotation.model_fields] if section else [name]
        )
    columns = [c.name for name in ("uhpc", "scm") for c in recipes.get_recipe(name).columns]
    files = [f"{name}.csv" for name in catalogue("tables")] + [
        f"{n}.png" for n in catalogue("figures")
    ]
    assert missing("configuration.md", settings) == ["material_table"]  # It is not for users.
    assert missing("recipes.md", columns) == []
    assert missing("*.md", files) == []


def test_a_repeated_key_is_refused(tmp_path):
    (tmp_path / "config.yaml").write_text("studies:\n  a:\n    seed: 1\n    seed: 2\n")
    with pytest.raises(InputError, match="line 4 repeats 'seed'"):
        read_config(tmp_path / "config.yaml")


def test_an_exponent_is_a_number_though_yaml_reads_it_as_text():
    settings = study(recipe="uhpc", model_settings={"svr": {"tol": "1e-3"}}).model_settings
    assert settings == {"svr": {"tol": 0.001}}


@pytest.mark.parametrize(
    ("recipe", "settings", "message"),
    [
        ("scm", {"catboost": {"n_estimators": 50}}, "only one of the parameters iterations"),
        ("uhpc", {"svr": {"kernel": "round"}}, "'kernel' parameter"),
        ("uhpc", {"recommended": {"seed": 1}}, "no parameters"),
    ],
)
def test_model_settings_that_would_crash_a_job_fail_the_check(recipe, settings, message):
    with pytest.raises(InputError, match=message):
        study(recipe=recipe, model_settings=settings)


@pytest.mark.parametrize("source", [{}, {"source": "Source"}])
def test_a_custom_study_may_name_its_source_under_columns(source):
    assert study(**CUSTOM, columns={"Source": "$CN"}, **source).columns == {"source": ["$CN"]}


def test_a_hint_is_given_only_where_it_helps():
    with pytest.raises(InputError, match=r"unknown key 'shuffle'\. The keys are test_share"):
        study(recipe="uhpc", split={"shuffle": True})
