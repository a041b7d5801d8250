"""The README's command opens the first tutorial, and from there every link opens and Spark runs."""

import os
import re
import secrets
import shlex
import shutil
import subprocess
import sys
import time
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urljoin, urlsplit

import nbformat
import pytest

ROOT = Path(__file__).parents[2]
TUTORIALS = sorted(path.relative_to(ROOT) for path in ROOT.glob("notebooks/*.ipynb"))
HOMES = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
OFFLINE = (
    "--no-browser",
    "--ip=127.0.0.1",
    "--port=0",
    "--LabApp.extension_manager=readonly",
    "--LabApp.news_url=",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
)


def readme_arguments():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    return shlex.split(re.search(r"bin/jupyter lab (.*)", readme)[1])


def relative_links(tutorial):
    cells = nbformat.read(ROOT / tutorial, as_version=4).cells
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    return [link for link in re.findall(r"\]\((.*?)\)", prose) if not urlsplit(link).scheme]


def launch_address(runtime):
    """Where the server's launch page sends the browser, or None until it is written."""
    pages = runtime.glob("jpserver-file-to-run-*.html")
    link = re.search(r'href="(.*?)"', "".join(page.read_text(encoding="utf-8") for page in pages))
    return link and link[1]


@pytest.fixture(scope="module")
def start(lab, tmp_path_factory):
    """The address that the README's command hands to the browser, in a copy of the clone."""
    clone, home = tmp_path_factory.mktemp("clone"), tmp_path_factory.mktemp("home")
    for folder in ("docs", "notebooks"):
        shutil.copytree(ROOT / folder, clone / folder)
    environment = os.environ | {name: str(home / name) for name in HOMES}
    environment["JUPYTER_TOKEN"] = secrets.token_hex(16)
    environment["SPARK_LOCAL_IP"] = "127.0.0.1"
    scripts = Path(sys.executable).parent  # the README never activates the environment
    folders = [folder for folder in os.get_exec_path() if Path(folder) != scripts]
    environment["PATH"] = os.pathsep.join(folders)
    environment.pop("PYSPARK_PYTHON", None)
    command = [scripts / "jupyter", "lab", *OFFLINE, *readme_arguments()]
    with subprocess.Popen(command, cwd=clone, env=environment) as server:
        try:
            deadline = time.monotonic() + 90
            while not (address := launch_address(home / "JUPYTER_RUNTIME_DIR")):
                assert server.poll() is None, "JupyterLab stopped"
                assert time.monotonic() < deadline, "JupyterLab has no file to open"
                time.sleep(0.1)
            yield address
        finally:
            server.terminate()


@pytest.fixture(scope="module")
def page(lab, start):
    page = lab._page(1280, 900)
    page.goto(start)
    yield page
    page.close()


def test_it_opens_the_first_tutorial(page, start):
    assert urlsplit(start).path == f"/lab/tree/{TUTORIALS[0].as_posix()}"
    page.get_by_role("heading", name="What do people buy together?").wait_for()


@pytest.mark.parametrize("tutorial", TUTORIALS, ids=lambda path: path.stem)
def test_the_server_has_what_each_link_names(page, start, tutorial):
    links = relative_links(tutorial)
    assert links
    for link in links:
        address = urljoin(urljoin(start, f"/api/contents/{tutorial.as_posix()}"), link)
        assert page.request.get(address).ok, link


def test_a_click_opens_the_manual(page, start):
    page.goto(urljoin(start, f"/lab/tree/{TUTORIALS[-1].as_posix()}?reset"))
    link = [link for link in relative_links(TUTORIALS[-1]) if link.startswith("../docs/")][-1]
    name = Path(urlsplit(link).path).name
    page.get_by_role("heading", name="What changes when the data is large?").click()
    page.keyboard.press("End")
    page.locator(f".jp-MarkdownCell a[href*='docs/{name}']").last.click()
    page.locator(".lm-TabBar-tab.lm-mod-current", has_text=name).wait_for()
    title = (ROOT / "docs" / name).read_text(encoding="utf-8").splitlines()[0].lstrip("# ")
    page.locator(".jp-MarkdownViewer, .jp-FileEditor").filter(has_text=title).first.wait_for()


def test_the_spark_tutorial_runs(page, start, unavailable):
    if not (find_spec("pyspark") and shutil.which("java")):
        unavailable("needs pyspark and Java")
    page.goto(urljoin(start, f"/lab/tree/{TUTORIALS[-1].as_posix()}?reset"))
    page.get_by_role("heading", name="What changes when the data is large?").click()
    page.get_by_text("(ipykernel) | Idle").wait_for()
    for menu, entry in [("Edit", "editmenu:clear-all"), ("Run", "runmenu:run-all")]:
        page.get_by_role("menuitem", name=menu, exact=True).click()
        page.locator(f".lm-Menu [data-command='{entry}']").click()
    page.get_by_text("The same rules as above: True").wait_for(state="attached", timeout=200_000)
