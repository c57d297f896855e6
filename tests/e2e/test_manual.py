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
