import re
from pathlib import Path

MANUAL = Path(__file__).parents[2] / "docs"


def options_in(text):
    return set(re.findall(r"(?<![\w-])(?:--[a-z][a-z-]*|-[a-z]\b)", text))


def test_the_manual_lists_the_settings_as_declared(sinew):
    assert sinew("settings").stdout in (MANUAL / "settings.md").read_text()


def test_the_manual_names_every_command_and_option_and_no_others(sinew):
    page = (MANUAL / "command-line.md").read_text()
    overview = sinew("--help").stdout
    commands = re.findall(r"^  (\w+) ", overview.partition("Subcommands:")[2], re.MULTILINE)
    assert set(re.findall(r"`sinew ([a-z]+)", page)) == set(commands) > {"bake"}
    helps = overview + "".join(sinew(command, "--help").stdout for command in commands)
    assert options_in(page) == options_in(" ".join(re.findall(r"^  (-\S+)", helps, re.MULTILINE)))


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere_and_every_page_and_picture_is_linked():
    linked = set()
    for page in [*MANUAL.glob("*.md"), *MANUAL.parent.glob("*.md")]:
        for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = (page.parent / file).resolve() if file else page
            assert target.exists() and (not anchor or anchor in anchors_of(target)), f"{page.name}: {file}#{anchor}"
            linked.add(target.name)
    assert {file.name for file in MANUAL.iterdir()} <= linked


def test_one_script_makes_every_picture():
    script = (MANUAL.parent / "scripts/pictures").read_text()
    made = re.findall(r"(?:sheet |snap |docs/)(\w+)", script)
    assert {file.stem for file in MANUAL.iterdir() if file.suffix != ".md"} <= set(made)
