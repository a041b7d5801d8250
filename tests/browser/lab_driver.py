"""A real JupyterLab on loopback, driven through chromium. The tests and the benchmark share it.

The same server serves Notebook 7 and Voila, where they are installed.
"""

import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from importlib.metadata import version
from importlib.util import find_spec
from itertools import count
from pathlib import Path

_CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
_SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "notebook-extension/tracker": {"windowingMode": "none"},
}
_START_SECONDS = 90
# Playwright's own time limit does not cover a script's promise.
_WITH_DEADLINE = """argument => Promise.race([
    (%s)(argument),
    new Promise((_, fail) => setTimeout(fail, 90000, Error('JupyterLab did not answer'))),
])"""
_ROUND_TRIP = """() => window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel
    ?.requestIsComplete({code: ''}).then(() => null)"""


def chromium():
    return shutil.which("chromium") or shutil.which("chromium-browser")


def missing():
    """Why no browser can be driven here, or None."""
    for module in ("playwright", "jupyterlab"):
        if find_spec(module) is None:
            return f"{module} is not installed"
    if version("ipywidgets").startswith("7.") and not version("jupyterlab_widgets").startswith(
        "1."
    ):
        return "ipywidgets 7 needs jupyterlab_widgets 1 to show in JupyterLab"
    return None if chromium() else "chromium is not on PATH"


@contextmanager
def running_lab(folder):
    """A ``Lab`` that keeps everything in this folder. Its kernel is the running Python."""
    from playwright.sync_api import sync_playwright

    with _server(Path(folder)) as (url, token), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium(), args=_CHROMIUM_FLAGS)
        try:
            yield Lab(Path(folder, "work"), url, token, browser)
        finally:
            browser.close()


def _write_json(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content), encoding="utf-8")


@contextmanager
def _server(folder):
    argv = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    kernel = {"argv": argv, "display_name": "Python", "language": "python"}
    _write_json(folder / "data/kernels/driven/kernel.json", kernel)
    for name, settings in _SETTINGS.items():
        _write_json(folder / f"settings/@jupyterlab/{name}.jupyterlab-settings", settings)
    (folder / "work").mkdir(exist_ok=True)
    token = secrets.token_hex(16)
    homes = {
        "JUPYTER_CONFIG_DIR": "config",
        "JUPYTER_DATA_DIR": "data",
        "JUPYTER_RUNTIME_DIR": "runtime",
        "JUPYTERLAB_SETTINGS_DIR": "settings",
        "JUPYTERLAB_WORKSPACES_DIR": "workspaces",
        "IPYTHONDIR": "ipython",
    }
    environment = os.environ | {name: str(folder / home) for name, home in homes.items()}
    command = [
        *(
            sys.executable,
            "-m",
            "jupyterlab",
            "--no-browser",
            "--allow-root",
            "--expose-app-in-browser",
        ),
        *("--ip=127.0.0.1", "--port=0", f"--ServerApp.root_dir={folder / 'work'}"),
        "--JupyterNotebookApp.expose_app_in_browser=True",
        "--LabApp.extension_manager=readonly",
        "--LabApp.news_url=",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    log_path = folder / "server.log"
    with log_path.open("w") as log:
        server = subprocess.Popen(
            command, env=environment | {"JUPYTER_TOKEN": token}, stdout=log, stderr=log
        )
    try:
        deadline = time.monotonic() + _START_SECONDS
        while not (address := re.search(r"http://127.0.0.1:[1-9]\d*", log_path.read_text())):
            if server.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"JupyterLab did not start:\n{log_path.read_text()}")
            time.sleep(0.1)
        yield address[0], token
    finally:
        server.terminate()
        try:
            server.wait(20)
        except subprocess.TimeoutExpired:
            server.kill()


class Lab:
    def __init__(self, folder, url, token, browser):
        self.folder, self._url, self._token, self._browser = folder, url, token, browser
        self._numbers = count()

    def notebook(self, width=1280, height=1400, app="lab", without=None):
        """A new notebook, with its own page and kernel, in "lab" or in "notebook" 7.

        ``without`` names an extension that the page is to lack.
        """
        name = self._write_notebook([])
        page = self._page(width, height)
        if without:
            page.route(f"**/extensions/{without}/**", lambda route: route.abort())
        place = f"lab/workspaces/{name[:-6]}/tree" if app == "lab" else "notebooks"
        page.goto(f"{self._url}/{place}/{name}?token={self._token}")
        return Notebook(page, self.folder / name)

    def dashboard(self, *sources, width=900, height=900):
        """The page on which Voila shows a notebook of these cells."""
        blank = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
        cells = [blank | {"id": f"cell-{k}", "source": text} for k, text in enumerate(sources)]
        page = self._page(width, height)
        page.goto(f"{self._url}/voila/render/{self._write_notebook(cells)}?token={self._token}")
        return page

    def _write_notebook(self, cells):
        name = f"notebook-{next(self._numbers)}.ipynb"
        metadata = {"kernelspec": {"name": "driven", "display_name": "Python"}}
        content = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
        _write_json(self.folder / name, content)
        return name

    def _page(self, width, height):
        page = self._browser.new_page(viewport={"width": width, "height": height})
        page.set_default_timeout(45_000)
        return page


class Notebook:
    def __init__(self, page, path):
        self.page, self.path = page, path
        self.errors = []
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        self._wait_for_kernel()
        self.sidebar(False)

    def _wait_for_kernel(self):
        self.page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status"
            " === 'idle'"
        )

    def sidebar(self, shown):
        self.page.evaluate(f"jupyterapp.shell.{'expand' if shown else 'collapse'}Left()")

    def reload(self):
        """Save, and load the page again."""
        self.command("docmanager:save")
        self.page.reload()
        self._wait_for_kernel()

    def restart_kernel(self):
        self._ask("() => jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        self._wait_for_kernel()

    def cell(self, index):
        return self.page.locator(".jp-Notebook .jp-Cell").nth(index)

    def _ask(self, function, argument=None):
        return self.page.evaluate(_WITH_DEADLINE % function, argument)

    def command(self, name, **arguments):
        self._ask(
            "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }",
            [name, arguments],
        )

    def run(self, source, index=None, wait=True):
        """Run a new last cell, or an old one with this source, and give its locator."""
        index = self.page.evaluate(
            """([source, index]) => {
                const notebook = jupyterapp.shell.currentWidget.content
                const cells = notebook.model.sharedModel
                index ??= notebook.widgets.length
                if (index === notebook.widgets.length) cells.addCell({cell_type: 'code'})
                cells.getCell(index).setSource(source)
                notebook.activeCellIndex = index
                notebook.deselectAll()
                return index
            }""",
            [source, index],
        )
        if wait:
            self.command("notebook:run-cell")
        else:
            self.page.evaluate("void jupyterapp.commands.execute('notebook:run-cell')")
        return self.cell(index)

    def printed(self, source):
        """What some code prints, without a cell for it."""
        return self._ask(
            """async code => {
                const kernel = jupyterapp.shell.currentWidget.sessionContext.session.kernel
                const future = kernel.requestExecute({code, store_history: false})
                let text = ''
                future.onIOPub = message => { text += message.content.text ?? '' }
                const {content} = await future.done
                if (content.status !== 'ok') throw Error(`${content.ename}: ${content.evalue}`)
                return text.trim()
            }""",
            source,
        )

    def close(self):
        self._ask("() => jupyterapp.shell.currentWidget.sessionContext.shutdown()")
        self.page.close()


class LivePanel:
    """The panel in a cell's output, as a user sees it."""

    def __init__(self, cell, scripted=True):
        self.cell, self.page, self.root = cell, cell.page, cell.locator(".am-panel")
        if scripted:
            cell.locator(".am-panel[data-scripted]").wait_for()
        self.settle()

    def part(self, selector):
        return self.root.locator(selector)

    def handle(self, threshold):
        return self.part(f".am-{threshold} :is(.noUi-handle, .ui-slider-handle)")

    def type(self, option, text):
        field = self.part(f".am-{option} input[type=text]")
        field.fill(text)
        field.press("Enter")

    def thresholds(self):
        support, confidence = (
            self.part(f".am-{name} input").input_value() for name in ("support", "confidence")
        )
        return int(support), confidence

    def text(self, selector):
        return self.part(selector).inner_text()

    def rules(self):
        """The two sides of each rule on show."""
        cells = self.part("tr[data-ask] > .am-text").all_inner_texts()
        return list(zip(cells[::2], cells[1::2], strict=False))

    def open(self, tab):
        self.part(".am-tabs button").filter(has_text=tab).click()
        self.settle()

    def settle(self):
        """Wait until the kernel has taken what was sent, and the panel has then stood still."""
        self.part(".am-status").wait_for()
        self.page.evaluate(_WITH_DEADLINE % _ROUND_TRIP)
        self.root.evaluate(
            """root => new Promise((done, fail) => {
                let timer
                const finish = () => { observer.disconnect(); done() }
                const arm = () => {
                    clearTimeout(timer)
                    if (!root.querySelector('.am-busy')) timer = setTimeout(finish, 250)
                }
                const observer = new MutationObserver(arm)
                observer.observe(root, {subtree: true, childList: true, attributes: true})
                setTimeout(() => fail(Error('the panel is still updating')), 90000)
                arm()
            })"""
        )
