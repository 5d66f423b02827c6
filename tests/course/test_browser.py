"""The course as a learner meets it: in JupyterLab, in a real browser."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from jupyter_lab import CHROMIUM_FLAGS, PATIENCE, Tab, serving
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from cbow_course.authoring.generate import METADATA
from cbow_course.catalog import lessons
from cbow_course.cli import main

ROOT = Path(__file__).parents[2]
FIRST = lessons()[0]


def unavailable(reason):
    (pytest.fail if os.environ.get("CBOW_REQUIRE_BROWSER") else pytest.skip)(reason)


@pytest.fixture(scope="module")
def playwright():
    try:
        from playwright import sync_api
    except ImportError:
        unavailable("the browser tests need Playwright: pip install playwright")
    sync_api.expect.set_options(timeout=PATIENCE * 1000)
    return sync_api


@pytest.fixture(scope="module")
def expect(playwright):
    return playwright.expect


@pytest.fixture(scope="module")
def browser(playwright):
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        unavailable("the browser tests need Chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS)


@pytest.fixture(scope="module")
def server(browser, generated, tmp_path_factory):
    home = tmp_path_factory.mktemp("jupyter")
    with serving(shutil.copytree(generated / "blank", home / "my 课程"), home, "--no-browser") as server:
        yield server


@pytest.fixture(scope="module")
def learner(browser, server):
    """A tab at the address that the server prints, with JupyterLab's default settings."""
    server.configure("notebook-extension/tracker")
    with browser.new_page() as page:
        tab = Tab(page, server.url)
        tab.wait_for_notebook(FIRST.notebook)  # unasked
        yield tab


@pytest.fixture(scope="module")
def reader(browser, server):
    """A tab that draws all the cells of a notebook. By default, JupyterLab draws only those in view."""
    server.configure("notebook-extension/tracker", windowingMode="none")
    with browser.new_page() as page:
        yield Tab(page, server.address("lab/workspaces/reader"))


def test_the_printed_address_opens_the_first_lesson_rendered(learner, expect):
    expect(learner.cell(f"# {FIRST.title}").get_by_role("heading", level=1)).to_contain_text(FIRST.title)
    expect(learner.cell("## The seven equations").locator('mjx-container[display="true"]')).to_have_count(7)
    assert not learner.page.evaluate("jupyterapp.hasPlugin('@jupyterlab/apputils-extension:announcements')")


def test_an_answer_is_folded_until_it_is_clicked(learner, expect):
    learner.open(FIRST.notebook)
    answer = learner.cell("<details>").locator("details").first
    expect(answer.locator("summary")).to_be_visible()
    expect(answer.locator("p").first).to_be_hidden()
    answer.locator("summary").click()
    expect(answer.locator("p").first).to_be_visible()


def test_from_a_named_mistake_to_a_pass_in_pytest(learner, server, expect):
    def graded():
        command = [sys.executable, "-m", "pytest", f"--answers={server.folder}", "-k", "one_hot"]
        done = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8", errors="replace")
        return done.stdout

    learner.open(FIRST.notebook)
    learner.run("import numpy")
    learner.run("def one_hot(")
    expect(learner.run("check(one_hot)")).to_contain_text("not attempted")

    learner.answer("one_hot", "return np.eye(V)[index - 1]")
    expect(learner.run("check(one_hot)")).to_contain_text("✗ one_hot: the 1 is one place too early")
    learner.save()
    assert "the 1 is one place too early" in graded()

    learner.answer("one_hot", "return np.eye(V)[index]")
    expect(learner.run("check(one_hot)")).to_contain_text("✓ one_hot")
    learner.save()
    assert "= 1 passed" in graded()

    figure = learner.run("if ready(one_hot):").get_by_role("img", name="one-hot")  # found by its alt text
    expect(figure).to_be_visible()

    learner.run("progress()").get_by_role("link", name=lessons()[1].title).click()
    learner.wait_for_notebook(lessons()[1].notebook)


def test_the_step_viewer_moves_forward_and_back(learner, expect):
    learner.open("02_forward_pass.ipynb")
    learner.run("from cbow_course import")
    viewer = learner.run("StepViewer(")
    forward, back = (viewer.get_by_role("button", name=name) for name in ("Forward", "Back"))
    expect(forward).to_be_visible()  # the widget, and not its still picture
    figure = viewer.get_by_role("img").first
    start = {name: figure.get_attribute(name) for name in ("src", "alt")}

    forward.click()
    for name, value in start.items():
        expect(figure).not_to_have_attribute(name, value)
    back.click()
    for name, value in start.items():
        expect(figure).to_have_attribute(name, value)


def test_widgets_fit_a_laptop_and_leave_still_pictures_when_their_kernel_is_gone(browser, server, expect):
    source = "from cbow_course.widgets import loss_slider, viewer\n"
    source += "viewer.StepViewer().show()\nloss_slider.loss_slider().show()"
    nbformat.write(new_notebook(cells=[new_code_cell(source)], metadata=METADATA), server.folder / "w.ipynb")
    # A browser's own bars leave about this much of a 1366 by 768 screen.
    with browser.new_page(viewport={"width": 1366, "height": 640}) as page:
        tab = Tab(page, server.address("lab/workspaces/widgets"))
        tab.open("w.ipynb")
        output = tab.run("StepViewer")
        expect(output.locator(".cbow-live img:visible")).to_have_count(2)
        expect(output.locator("img:visible")).to_have_count(2)
        viewer = output.locator(".cbow-live").first
        assert viewer.bounding_box()["height"] < tab.notebook.locator("..").bounding_box()["height"] - 32

        tab.command("apputils:change-theme", theme="JupyterLab Dark")
        expect(viewer.locator("select").first).to_have_css("background-image", re.compile(r"rgba?\(255, 255"))
        tab.command("apputils:change-theme", theme="JupyterLab Light")

        tab.command("docmanager:save")
        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
        page.evaluate("jupyterapp.shell.currentWidget.dispose()")
        tab.open("w.ipynb")
        output = tab.cell("StepViewer")
        expect(output.get_by_text("model not found")).to_have_count(2)
        expect(output.locator("img:visible")).to_have_count(2)
        assert "model not found" not in output.inner_text()


def faults_in(reader, path):
    reader.open(path, kernel=False)
    faults = reader.faults()
    reader.page.evaluate("jupyterapp.shell.currentWidget.dispose()")
    return faults


@pytest.mark.parametrize("lesson", lessons(), ids=lambda lesson: lesson.stem)
def test_a_lesson_has_no_broken_formula_or_link(reader, lesson):
    assert faults_in(reader, lesson.notebook) == []


def test_planted_faults_are_found_far_below_the_first_screen(reader, server):
    sound = [
        r"# Top",
        r"$\mathbf{h}$, `$5`, [up](#Top), [a lesson](00_start_here.ipynb#The-notation)",
        "[a cell](00_start_here.ipynb#cell-id=answer-one_hot)",
        *["A line of text."] * 60,
    ]
    planted = {
        "$x^1^2$": "MathJax error: Double exponent: use braces to clarify",
        r"$\softmax(u)$": r"undefined macro: \softmax",
        r"<details><summary>Answer</summary> $\nosuch$ </details>": r"undefined macro: \nosuch",
        "One $x too few": "raw LaTeX: One $x too few",
        r"No dollars: \eta": r"raw LaTeX: No dollars: \eta",
        "<div>**bold**</div>": "raw Markdown: **bold**",
        "[no file](99_missing.ipynb)": "broken link: no file",
        "[no heading](00_start_here.ipynb#Missing)": "broken link: no heading",
        "[no cell](00_start_here.ipynb#cell-id=missing)": "broken link: no cell",
        "[not here](#Missing)": "broken link: not here",
    }
    cells = [new_markdown_cell(text) for text in [*sound, *planted]]
    nbformat.write(new_notebook(cells=cells), server.folder / "planted.ipynb")
    assert sorted(faults_in(reader, "planted.ipynb")) == sorted(planted.values())


def test_the_browser_is_handed_the_first_lesson_of_a_clone(browser, generated, tmp_path):
    shutil.copytree(generated / "blank", tmp_path / "clone" / "notebooks")
    echo = shlex.join([sys.executable, "-c", "import sys; print('Handed', sys.argv[1])"]) + " %s"
    with serving(tmp_path / "clone", tmp_path, f"--ServerApp.browser={echo}") as server:
        redirect_file = server.printed(r"Handed (\w+:\S+)\n")[1]
        with browser.new_page() as page:
            tab = Tab(page, redirect_file)
            tab.wait_for_notebook(f"notebooks/{FIRST.notebook}")
            tab.wait_for_kernel()


def test_the_chinese_edition_and_its_links(browser, expect, tmp_path):
    assert main(["init", str(folder := tmp_path / "课程"), "--language", "zh"]) == 0
    with serving(folder, tmp_path, "--no-browser") as server, browser.new_page() as page:
        tab = Tab(page, server.url)
        tab.wait_for_notebook(FIRST.notebook)
        tab.wait_for_kernel()
        expect(page.get_by_role("menuitem", name="文件")).to_be_visible()
        tab.run("import numpy")
        tab.run("def one_hot(")
        tab.answer("one_hot", "return np.eye(V)[index - 1]")
        tab.run("check(one_hot)").get_by_role("link", name="重读").click()
        expect(tab.notebook.locator(".jp-mod-active h2")).to_be_in_viewport()

        tab.answer("one_hot", "return np.eye(V)[index]")
        tab.save()
        tab.run("progress()").get_by_role("link", name=lessons()[1].exercises[0]).click()
        tab.wait_for_notebook(lessons()[1].notebook)
        expect(tab.notebook.get_by_text(f"def {lessons()[1].exercises[0]}(")).to_be_in_viewport()
