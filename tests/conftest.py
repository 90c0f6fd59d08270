import pytest
from hypothesis import settings

from support import ASH_DEMO, CONCRETE_DEMO, QUICK, UHPC_DEMO, dataset, project, small_tables

settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def uhpc():
    return dataset(**UHPC_DEMO)


@pytest.fixture(scope="session")
def ash():
    return dataset(**ASH_DEMO)


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    """A folder with saved models of three small simulated studies."""
    folder = tmp_path_factory.mktemp("trained")
    studies = small_tables(folder)
    studies["uhpc"] |= {"data": UHPC_DEMO["data"], "liquid_sources": UHPC_DEMO["liquid_sources"]}
    studies["concrete"] = QUICK | {"recipe": "concrete", "data": CONCRETE_DEMO["data"]}
    project(folder, studies).run(*(f"results/{name}/model.zip" for name in studies))
    return folder
