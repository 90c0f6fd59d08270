import pytest

from mixlens.errors import InputError
from mixlens.mix.materials import Materials, materials_of
from support import CONCRETE_DEMO, cells, prepared

HEADER = "material,role,density_kg_m3,co2_kg_per_kg,price_per_kg,source\n"


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "materials.csv").write_text(text, encoding="utf-8")
        return Materials().with_file(tmp_path / "materials.csv")

    return read


def test_a_file_overrides_cell_by_cell_and_adds(read):
    materials = read(
        f"{HEADER}Cement,,,0.7,0.12,Our supplier\nGGBS,,,,0.05,\n"
        "Rice husk ash,,,0.1,,\nZeolite,SCM,2200,,,\n"
    )
    cement, slag, zeolite = (materials[name] for name in ("cement", "slag", "zeolite"))
    assert (cement.density_kg_m3, cement.co2_kg_per_kg, cement.source) == (
        3140,
        0.7,
        "Our supplier",
    )
    assert (slag.co2_kg_per_kg, slag.price_per_kg) == (0.08, 0.05)
    assert (zeolite.role, zeolite.co2_kg_per_kg, zeolite.price_per_kg) == ("scm", None, None)
    assert materials["rice_husk_ash"].assumed == ()


@pytest.mark.parametrize(
    "text",
    [
        "Material;CO2 (kg/kg);Price (€/kg)\ncement;0,7;0,12",
        "Material,GWP (kg CO2e/t),Cost per tonne\ncement,700,120",
        "Material,CO₂ (g/kg),Price (USD/t)\ncement,700,120",
        "Material,CO2 (t/t),Price\ncement,0.7,0.12",
    ],
)
def test_figures_per_tonne_are_converted(read, text):
    cement = read(text)["cement"]
    assert (cement.co2_kg_per_kg, cement.price_per_kg) == pytest.approx((0.7, 0.12))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{HEADER}cemnt,,,,0.1,", "row 2, column material: 'cemnt' is new.*nearest is 'cement'"),
        (f"{HEADER}clay,binder,2500,,,", "row 2, column role: 'binder' is none of"),
        (f"{HEADER}cement,,3.15,,,", "row 2, column density_kg_m3: 3.15 is not possible"),
        (f"{HEADER}cement,,,840,,", "row 2, column co2_kg_per_kg: 840 is not possible"),
        (f"{HEADER}cement,,,,-1,", "row 2, column price_per_kg"),
        (f"{HEADER}cement,,,,cheap,", "row 2, column E.*'cheap' is not a number"),
        (f"{HEADER}slag,,,,1,\nSlag,,,,2,", "row 3.*listed twice"),
        (f"{HEADER}water,scm,,,,", "the role of water is always water"),
        ("material,Price per m3\nsand,30", "'Price per m3' is per m3"),
    ],
)
def test_faults_name_their_cell(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_the_table_reads_back_as_it_was(read):
    table = Materials().table()
    assert read(table.drop(columns="label").to_csv(index=False)) == Materials()


def test_a_study_models_its_own_material_and_keeps_the_table(tmp_path):
    data, file = tmp_path / "mixes.csv", tmp_path / "materials.csv"
    table = cells(CONCRETE_DEMO, 60).rename(columns={"slag": "Calcined clay (kg/m3)"})
    table.to_csv(data, index=False)
    file.write_text(f"{HEADER}Calcined clay,scm,2600,0.25,,")
    result = prepared(recipe="concrete", data=str(data), materials=str(file))
    file.unlink()
    # The first mix has 240 kg of it, with 198 of cement and 90 of fly ash.
    share = result.properties["slump"].features["calcined_clay_share"].iloc[0]
    assert share == pytest.approx(100 * 240 / 528)
    assert materials_of(result.preparation)["calcined_clay"].co2_kg_per_kg == 0.25
    assert set(result.digests) == {"mixes.csv", "materials.csv"}


def test_an_own_cement_does_not_let_a_column_of_cement_pass_unread(tmp_path):
    data, file = tmp_path / "mixes.csv", tmp_path / "materials.csv"
    cells(CONCRETE_DEMO, 30).rename(columns={"cement": "CEM II/A-L"}).to_csv(data, index=False)
    file.write_text(f"{HEADER}PLC,cement,3000,,,")
    with pytest.raises(InputError, match="is 'CEM II/A-L' the column `cement`"):
        prepared(recipe="concrete", data=str(data), materials=str(file))
