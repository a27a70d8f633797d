"""The docs agree with the code: their links, names, signatures and flags exist."""

import inspect
import pkgutil
import re
import tomllib

import pytest

import turnkit
from glossary import TERMS, first_unlinked_use
from pages import PAGES
from support import ROOT
from turnkit import toolkit
from turnkit._api import hookspecs

HOOKS = [name for name in vars(hookspecs) if name.startswith("turnkit_")]
REFERENCE = PAGES["docs/reference.md"]
CURRENT_PAGES = [page for page in PAGES if page != "docs/changelog.md"]
"""The changelog also names what is gone."""


def code_spans(text):
    """What stands between single backticks, outside fenced blocks."""
    return re.findall(r"`([^`]+)`", re.sub(r"^```.*?^```", "", text, flags=re.M | re.S))


def anchors(path):
    """The anchors that GitHub makes of a page's headings."""
    headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.M)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES)
def test_each_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[page]):
        target = (ROOT / page).parent / path if path else ROOT / page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_front_page_links_to_each_page():
    pages = {path.name for path in ROOT.glob("docs/*.md")} - {"README.md"}
    assert [page for page in pages if f"]({page}" not in PAGES["docs/README.md"]] == []


def test_a_page_for_users_links_each_term_at_its_first_use():
    others = {"README", "glossary", "changelog", "architecture", "contributing", "compiler"}
    pages = [path for path in ROOT.glob("docs/*.md") if path.stem not in others]
    unlinked = [
        (page.name, term)
        for page in pages
        for term in TERMS
        if first_unlinked_use(PAGES[f"docs/{page.name}"], term)
    ]
    assert unlinked == []


def test_each_hook_for_third_parties_has_an_example():
    for_replacing_our_own = {"turnkit_compile", "turnkit_compile_function", "turnkit_trials"}
    hooks = {*HOOKS, "turnkit_exercise", "turnkit_entrants"} - for_replacing_our_own
    assert [hook for hook in hooks if f"def {hook}(" not in PAGES["docs/hooks.md"]] == []


@pytest.mark.parametrize("page", CURRENT_PAGES)
def test_each_dotted_name_can_be_imported(page):
    for span in code_spans(PAGES[page]):
        name = re.match(r"(turnkit\w*|toolkit)(\.\w+)+", span)
        if name and not name[0].endswith(".py"):
            pkgutil.resolve_name(re.sub("^toolkit", "turnkit.toolkit", name[0]))


def test_each_public_name_is_in_the_reference():
    words = set(re.findall(r"\w+", " ".join(code_spans(REFERENCE))))
    assert [name for name in [*turnkit.__all__, *toolkit.__all__] if name not in words] == []


@pytest.mark.parametrize("hook", HOOKS)
def test_the_reference_gives_a_hooks_true_parameters(hook):
    function = getattr(hookspecs, hook)
    parameters = ", ".join(inspect.signature(function).parameters)
    assert function.__doc__
    assert f"| `{hook}({parameters})` |" in REFERENCE


def test_each_hook_has_a_bundled_user(plugins):
    assert set(HOOKS) - {hook for plugin in plugins.loaded for hook in plugin.hooks} == set()


def test_each_flag_in_a_table_is_a_commands(engine):
    commands = re.findall(
        r"^  (\w+(?: \S+)?)  ", engine("--help").out.partition("Commands:")[2], re.M
    )
    helps = "".join(engine(command, "--help").out for command in commands)
    real = set(re.findall(r"--[\w-]+", helps))
    for page in CURRENT_PAGES:
        first_cells = re.findall(r"^\| (`--[^|]*)\|", PAGES[page], re.M)
        assert set(re.findall(r"--[\w-]+", " ".join(first_cells))) - real == set(), page


@pytest.mark.parametrize(
    ("package", "page"),
    [("turnkit", "docs/architecture.md"), ("turnkit_fast.compiler", "docs/compiler.md")],
)
def test_a_page_on_the_design_names_each_layer_of_the_import_contract(package, page):
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    contracts = settings["tool"]["importlinter"]["contracts"]
    (contract,) = [each for each in contracts if each.get("containers") == [package]]
    layers = set(re.findall(r"\w+", " ".join(contract["layers"])))
    assert layers - set(re.findall(r"\w+", PAGES[page])) == set()
