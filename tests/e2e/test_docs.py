"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import subprocess

import pytest

from conftest import ROOT, full_size

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

# What a fragment of a config takes for granted, by the first of these words that it has.
SURROUNDINGS = {
    "[experiment]": "",
    "usps-test": "[experiment]\nkind = kernel\n[method flat]\n",
    "lambda": "[experiment]\nkind = regression\nrepeats = 2\n[method polar]\nlambda = 0, 0.5\n",
    "test_mse": "[experiment]\nkind = regression\nrepeats = 2\n[method flat]\n",
    "[method": "[experiment]\nkind = metric\n",
    "": "[experiment]\nkind = metric\n[method flat]\n",
}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)


@pytest.mark.parametrize("text", [
    pytest.param(text, id=f"{page.stem}-{number}")
    for page in PAGES for number, text in enumerate(blocks(page, "ini"))])
def test_a_config_runs(lab, text):
    lab.write("mine.py", "import shutil, sys\n"
              "shutil.copy(sys.argv[1] + '/start.csv', sys.argv[1] + '/factor.csv')")
    lab.write("helpers.py", "")
    around = next(around for word, around in SURROUNDINGS.items() if word in text)
    lab.run((around.split("[method")[0] if "[method" in text else around) + text)
    assert lab.rows("SELECT DISTINCT status FROM results") == [("ok",)]


@full_size
def test_the_readmes_commands_run(lab):
    (lab.folder / "configs").symlink_to(ROOT / "configs")
    lines = [line for text in blocks(PAGES[0], "sh")
             for line in text.replace("\\\n", "").splitlines() if line.startswith("build/psdlab")]
    assert len(lines) > 3
    out = {}
    for line in lines:
        arguments = shlex.split(line, comments=True)[1:]
        out[arguments[0]] = lab.call(*arguments).stdout.splitlines()
    wine = (ROOT / "configs/datasets/wine.csv").read_text().split()[1:]
    classes = [row.split(",")[-1] for row in wine]
    assert [row.split(",")[-1] for row in out["transform"]] == ["class", *classes]
    assert len(out["predict"]) == len(wine) and sum(map(str.__eq__, out["predict"], classes)) > 170
    assert "compare-wine" in (lab.folder / "report/index.html").read_text()
    errors = {tuple(row.split()[:2]): float(row.split()[2]) for row in out["query"][2:]}
    assert {dataset for dataset, _ in errors} == {"wine", "iris"}
    assert all(0 < error < 0.15 for error in errors.values())


@pytest.mark.parametrize("page", ["models.md", "runs.md"])
def test_a_pages_first_commands_print_what_it_shows(lab, page):
    text = (ROOT / "docs" / page).read_text()
    for config in blocks(ROOT / "docs" / page, "ini"):
        lab.write("study.ini", config)
    printed = ""
    for line in blocks(ROOT / "docs" / page, "sh")[0].splitlines():
        printed += lab.call(*shlex.split(line.split(">")[0], comments=True)[1:]).stdout
    shown = re.findall(r"^    (\w+, polar .*|  Options .*)|# (z1,.*)", text, re.M)
    assert shown
    for row in shown:
        assert " ".join("".join(row).split()) in " ".join(printed.split())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
    assert page == PAGES[0] or f"(docs/{page.name})" in PAGES[0].read_text()


def test_the_verdicts_in_the_docs_are_the_recorded_ones():
    assert subprocess.run([ROOT / "scripts/verdict_tables.py", "--check"]).returncode == 0
