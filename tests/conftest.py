import pytest
from hypothesis import settings

from support import ASH_DEMO, UHPC_DEMO, dataset, project, small_tables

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
    """A folder with saved models of two small simulated studies."""
    folder = tmp_path_factory.mktemp("trained")
    studies = small_tables(folder)
    studies["uhpc"] |= {"data": UHPC_DEMO["data"], "liquid_sources": UHPC_DEMO["liquid_sources"]}
    project(folder, studies).run("results/uhpc/model.zip", "results/ash/model.zip")
    return folder
