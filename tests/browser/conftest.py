import pytest
from lab_driver import missing, running_lab
from panel_checks import write_shop


@pytest.fixture(scope="session")
def lab(tmp_path_factory, unavailable):
    """One JupyterLab and one browser for all tests. ``lab.folder`` is the kernels' folder."""
    if reason := missing():
        unavailable(reason)
    with running_lab(tmp_path_factory.mktemp("lab")) as lab:
        yield lab


@pytest.fixture(scope="module")
def notebook(lab):
    """A notebook with a kernel of its own, whose cell 0 has loaded the extension."""
    notebook = lab.notebook()
    notebook.run("%load_ext assoc_magic", index=0)
    yield notebook
    notebook.close()


@pytest.fixture(scope="session")
def baskets(lab):
    """The baskets of shop.txt, which the panel's tests mine."""
    return write_shop(lab.folder)
