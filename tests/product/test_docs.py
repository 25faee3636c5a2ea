import re
from pathlib import Path

import pytest

from legalretrieve.cli import main

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def examples(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


@each_page
def test_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in examples(page, "python"):
        code = compile(example, page.name, "exec")
        # One that names a server is only compiled.
        if not re.search("https?://", example):
            exec(code, names)


@each_page
def test_shell_examples_use_real_commands_and_options(page):
    for example in examples(page, "sh"):
        for name, rest in re.findall(r"^legalretrieve (\w+)([^#|&\n]*)", example, re.MULTILINE):
            command = main.get_command(None, name)
            command = getattr(command, "commands", {}).get([*rest.split(), ""][0], command)
            options = {
                option for parameter in command.params for option in parameter.opts + parameter.secondary_opts
            }
            assert set(re.findall(r" (--?[a-z][a-z-]*)", rest)) <= {"--help", *options}


@each_page
def test_links_lead_to_files(page):
    for target in re.findall(r"\]\(([\w./-]+)[#)]", page.read_text("utf-8")):
        assert (page.parent / target).exists()
