"""What the generators read from the command line's definition."""

from typing import Any

import click

from dataome.cli.main import dataome


def commands() -> dict[str, click.Command]:
    context = click.Context(dataome)
    found = {name: dataome.get_command(context, name) for name in dataome.list_commands(context)}
    return {name: command for name, command in found.items() if command}


def options(command: click.Command) -> list[click.Option]:
    return [parameter for parameter in command.params if isinstance(parameter, click.Option)]


def long_flag(option: click.Option) -> str:
    return max(option.opts, key=len)


def default(option: click.Option) -> Any:
    """The value that the command gets when the option is left out, or None."""
    value = option.to_info_dict()["default"]
    return bool(value) if option.is_flag else value
