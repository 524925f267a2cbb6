"""The command reference."""

import inspect

import click

from scripts.commands import commands, options

_INTRODUCTION = """\
# Commands

<!-- Written by `python3 tasks.py generate` from src/dataome/cli. -->

`dataome COMMAND --help` prints the same. A command that fails prints one line with the file, the
cause and the remedy, leaves no partial output, and exits with status 2 (137 when out of memory).
"""


def files() -> dict[str, str]:
    shown = {name: command for name, command in commands().items() if not command.hidden}
    index = [f"| [`{name}`](#{name}) | {_cell(_summary(shown[name]))} |" for name in shown]
    parts = [_INTRODUCTION, "| Command | Purpose |\n|---|---|", *index, ""]
    parts += [_section(name, command) for name, command in shown.items()]
    return {"docs/commands.md": "\n".join(parts)}


def _summary(command: click.Command) -> str:
    return inspect.cleandoc(command.help or "").split("\n\n")[0]


def _cell(text: str) -> str:
    return " ".join(text.split()).replace("|", r"\|")


def _section(name: str, command: click.Command) -> str:
    context = click.Context(command, show_default=True)
    usage = " ".join(["dataome", name, *command.collect_usage_pieces(context)])
    description = inspect.cleandoc(command.help or "").replace("\b\n", "")
    records = filter(None, (option.get_help_record(context) for option in options(command)))
    rows = "".join(f"| `{_cell(flags)}` | {_cell(meaning)} |\n" for flags, meaning in records)
    table = f"| Option | Meaning |\n|---|---|\n{rows}"
    return f"## {name}\n\n```\n{usage}\n```\n\n{description}\n\n{table}"
