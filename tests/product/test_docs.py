import re
from pathlib import Path

import pytest

from legalretrieve.cli import main

ROOT = Path(__file__).parents[2]
MANUAL = sorted((ROOT / "docs").glob("*.md"))
PAGES = [*sorted(ROOT.glob("*.md")), *MANUAL]
CARDS = sorted((ROOT / "reranker" / "legalretrieve_reranker" / "weights").rglob("*.md"))
SOURCES = ("benchmarks", "deploy", "indexer", "legalretrieve", "reranker", "training")
FENCE = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def examples(page, language):
    return [code for named, code in FENCE.findall(page.read_text("utf-8")) if named == language]


def each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def prose(page):
    return FENCE.sub("", page.read_text("utf-8"))


def anchors(page):
    """The names that GitHub gives to the page's headings."""
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def leads_somewhere(file, anchor):
    return file.exists() and (not anchor or anchor in anchors(file))


@each([page for page in PAGES if examples(page, "python")])
def test_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in examples(page, "python"):
        code = compile(example, page.name, "exec")
        # One that names a server is only compiled.
        if not re.search("https?://", example):
            exec(code, names)


def test_examples_use_real_commands_and_options():
    for page in PAGES:
        lines = "\n".join(examples(page, "sh")).replace("\\\n", "").splitlines()
        for line in lines + re.findall(r"`([^`\n]+)`", prose(page)):
            if found := re.match(r"legalretrieve ([a-z]+) ?([a-z-]*)[^#|&]*", line):
                command = main.get_command(None, found[1])
                if found[2] and hasattr(command, "commands"):
                    command = command.get_command(None, found[2])
                assert command, f"{page.name}: {line}"
                options = {name for one in command.params for name in one.opts + one.secondary_opts}
                unknown = set(re.findall(r" (--?[a-z][a-z-]*)", found[0])) - {"--help", *options}
                assert not unknown, f"{page.name}: {line}"


@each(PAGES + CARDS)
def test_links_lead_to_files_and_headings(page):
    links = re.findall(r"\]\((?!https?:)([^#)]*)#?([^)]*)\)", prose(page))
    broken = [link for link in links if not leads_somewhere(page.parent / (link[0] or page.name), link[1])]
    assert broken == []


def test_no_two_headings_of_a_page_share_an_anchor():
    repeated = [(page.name, one) for page in MANUAL for one in anchors(page) if anchors(page).count(one) > 1]
    assert repeated == []


def test_pages_that_the_code_names_exist():
    files = [ROOT / "Makefile", ROOT / "compose.yaml"]
    files += [file for one in SOURCES for file in (ROOT / one).rglob("*") if file.suffix in (".py", ".md")]
    broken = [
        (file.name, name, anchor)
        for file in files
        for name, anchor in re.findall(r"\b(docs/[\w-]+\.md)#?([\w-]*)", file.read_text("utf-8"))
        if not leads_somewhere(ROOT / name, anchor)
    ]
    assert broken == []


def test_the_readme_links_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page.name for page in MANUAL if f"](docs/{page.name}" not in readme] == []
