"""An output that would never be built is refused, by file and line."""

import pytest

from mixlens.errors import InputError
from mixlens.outputs.catalogue import read_catalogue
from mixlens.recipes import get_recipe

HISTOGRAM = '''
{mark}
def histogram(data: Dataset, shap: pd.DataFrame, seed: int) -> Figure:
    """The target's
    distribution."""
'''


def read(folder, **marks):
    for name, mark in marks.items():
        (folder / f"{name}.py").write_text(HISTOGRAM.format(mark=mark))
    return read_catalogue(folder)


def test_an_output_is_described_by_its_source(tmp_path):
    entry = read(tmp_path, mine='@output("Data")')["histogram"]
    assert (entry.needs, entry.settings) == (("data", "shap"), ("seed",))
    assert entry.caption == "The target's distribution."


@pytest.mark.parametrize(
    ("arguments", "recipes"),
    [
        ('"Data"', {"uhpc", "scm", "custom"}),
        ('"Data", "uhpc", "scm"', {"uhpc", "scm"}),
        ('"Data", having="sensitivities"', {"scm"}),
        ('"Data", lacking="sensitivities"', {"uhpc", "custom"}),
    ],
)
def test_an_output_suits_recipes_by_name_or_trait(tmp_path, arguments, recipes):
    entry = read(tmp_path, mine=f"@output({arguments})")["histogram"]
    assert {name for name in ("uhpc", "scm", "custom") if entry.suits(get_recipe(name))} == recipes


@pytest.mark.parametrize(
    ("mark", "message"),
    [
        ('@output("Data", "uhcp")', "unknown recipe 'uhcp'. The nearest is 'uhpc'."),
        ('@output("Date")', "unknown section 'Date'. The nearest is 'Data'."),
        ('@output("Data", having="sensitivity")', "The nearest is 'sensitivities'."),
        ('@output("Data", has="lever")', "unknown argument 'has'"),
        ('@catalogue.output("Data")', "write the mark as"),
        ("@output", "write the mark as"),
        ("@output()", "write the mark as"),
        ('@output("Data", RECIPE)', "write the mark as"),
    ],
)
def test_a_wrong_mark_is_refused(tmp_path, mark, message):
    with pytest.raises(InputError, match=r"mine\.py, line 2: ") as refusal:
        read(tmp_path, mine=mark)
    assert message in str(refusal.value)


def test_a_repeated_name_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"second\.py, line 2: .* taken by .*first\.py, line 2"):
        read(tmp_path, first='@output("Data")', second='@output("Models")')
