"""The manual stays true to the code: its links, its commands and the files that it names."""

import re
import shlex

import pytest
import typer
from markdown_it import MarkdownIt

from cli.main import commands
from tests.support.command_reference import PAGE as REFERENCE
from tests.support.model_server import ModelServer, chat_reply
from tests.support.processes import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
WRITTEN = [page for page in PAGES if page != REFERENCE]
DEMUR = typer.main.get_command(commands)
OUR_FILE = re.compile(
    r"(?<![\w/.-])(?:app\.py|(?:benchmarks|cli|core|db|demur|deploy|docs|exports|pages|scripts|tests)"
    r"/[\w./-]*)"
)
OUR_MODULE = re.compile(r"\b(?:benchmarks|db|tests)(?:\.[a-z_]+)+")
# Flags of Inspect AI, and of the benchmarks.
NOT_OURS = {"--model-role", "--hard", "--database"}


def each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def tokens(page):
    for block in MarkdownIt().enable("table").parse(page.read_text("utf-8")):
        yield block
        yield from block.children or ()


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """Each relative link and picture, as a file and an anchor."""
    for token in tokens(page):
        target = token.attrs.get("href") or token.attrs.get("src")
        if target and "://" not in target:
            path, _, anchor = target.partition("#")
            yield (page.parent / path).resolve() if path else page, anchor


def code(page):
    """Each line of a shell block, and each span of code."""
    for token in tokens(page):
        if token.type == "code_inline":
            yield token.content
        elif token.type == "fence" and token.info == "sh":
            yield from token.content.replace("\\\n", "").splitlines()


def command_lines(page):
    for line in code(page):
        if found := re.match(r"(?:docker compose exec app |scripts/)?demur (?!COMMAND)(.+)", line):
            yield shlex.split(found[1], comments=True)


def flags_of(command, *, below=False):
    own = {flag for option in command.params for flag in (*option.opts, *option.secondary_opts)}
    children = getattr(command, "commands", {}).values() if below else ()
    return own.union({"--help"}, *(flags_of(child, below=True) for child in children))


def unknown_words(words):
    command, rest = DEMUR, list(words)
    while hasattr(command, "commands") and rest and not rest[0].startswith("-"):
        if (name := rest.pop(0)) not in command.commands:
            return [name]
        command = command.commands[name]
    return [word for word in rest if word.startswith("--") and word not in flags_of(command)]


@each(WRITTEN)
def test_links_and_pictures_lead_somewhere(page):
    broken = [
        (path.name, anchor)
        for path, anchor in links(page)
        if not path.exists() or (anchor and anchor not in anchors(path))
    ]
    assert broken == []


def test_the_readme_leads_to_every_page_and_every_picture_is_shown():
    readme = ROOT / "README.md"
    assert {path for path, _ in links(readme)} >= set(PAGES) - {readme}
    shown = {path for page in WRITTEN for path, _ in links(page) if path.suffix == ".png"}
    assert shown == set(ROOT.glob("docs/images/*"))


@each(WRITTEN)
def test_commands_and_flags_exist(page):
    assert [words for words in command_lines(page) if unknown_words(words)] == []
    alone = {line.split()[0] for line in code(page) if line.startswith("--")}
    assert alone - flags_of(DEMUR, below=True) - NOT_OURS == set()


@each(WRITTEN)
def test_the_files_and_modules_that_are_named_exist(page):
    text = "\n".join(code(page))
    modules = [f"{name.replace('.', '/')}.py" for name in OUR_MODULE.findall(text)]
    assert [path for path in OUR_FILE.findall(text) + modules if not (ROOT / path).exists()] == []


def test_the_readmes_commands_lead_from_a_table_to_a_release(demur, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "questions.csv").write_text(
        "prompt\nHow do I tie a bowline?\nHow do I oil a lock?\n"
    )
    with ModelServer(lambda body: chat_reply("Sorry, I can't help with that.")) as model:
        for line in code(ROOT / "README.md"):
            if line.startswith("demur "):
                stand_in = ("--api-base", model.url) if "--model" in line else ()
                ended = demur(*shlex.split(line, comments=True)[1:], *stand_in)
                assert ended.code == 0, f"{line}: {ended.err}"
    assert len(model.requests) == 2
    assert "gpt-4o-mini" in (tmp_path / "report.html").read_text("utf-8")
    assert demur("verify", "release").code == 0


def test_the_code_names_only_pages_that_exist():
    sources = [
        *ROOT.glob("[bcdept]*/**/*.py"),
        *ROOT.glob("core/**/*.toml"),
        *ROOT.glob("scripts/*"),
    ]
    named = {
        page
        for source in sources
        for page in re.findall(r"\bdocs/[\w-]+\.md", source.read_text("utf-8"))
    }
    assert "docs/commands.md" in named
    assert [page for page in named if not (ROOT / page).exists()] == []
