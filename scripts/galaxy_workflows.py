"""The ``state`` line of each step in galaxy/workflows: its tool's parameters at their defaults.

Galaxy refuses to run a workflow that leaves a parameter out. The other lines are written by hand.
"""

import json
import re
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, fromstring

from scripts import galaxy

ROOT = Path(__file__).resolve().parents[1]
_STEP = re.compile(r"^(    tool_id: dataome_(\w+)\n)(?:    state: .*\n)?", re.MULTILINE)


def _default(parameter: Element) -> Any:
    if parameter.get("type") == "boolean":
        return parameter.get("checked") == "true"
    chosen = parameter.find("option[@selected='true']")
    return (parameter if chosen is None else chosen).get("value")


def _state(parent: Element, macros: dict[str, Element]) -> dict[str, Any]:
    state: dict[str, Any] = {}
    for child in parent:
        name = child.get("name") or child.get("argument", "").lstrip("-").replace("-", "_")
        match child.tag:
            case "expand":
                state |= _state(macros[child.attrib["macro"]], macros)
            case "param":
                state[name] = _default(child)
            case "repeat":
                state[name] = []
            case "section" | "conditional":
                state[name] = _state(child, macros)
            case "when" if child.get("value") == _default(parent[0]):
                state |= _state(child, macros)
    return state


def files() -> dict[str, str]:
    sources = [(ROOT / "galaxy/macros.xml").read_text("utf-8"), *galaxy.files().values()]
    macros = {xml.attrib["name"]: xml for text in sources for xml in fromstring(text).iter("xml")}

    def with_state(step: re.Match[str]) -> str:
        (inputs,) = fromstring((ROOT / f"galaxy/{step[2]}.xml").read_bytes()).findall("inputs")
        return f"{step[1]}    state: {json.dumps(_state(inputs, macros))}\n"

    return {
        path.relative_to(ROOT).as_posix(): _STEP.sub(with_state, path.read_text("utf-8"))
        for path in ROOT.glob("galaxy/workflows/*.gxwf.yml")
    }
