"""Which libraries a step can come to import, read from the source without running it.

A function counts as called once its name occurs in code that counts. That errs on the safe side.
"""

import ast
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[1] / "src"


def libraries(step: str) -> set[str]:
    """The top-level names of the modules that ``dataome STEP`` may import."""
    modules = set()
    called = {"command"}
    uncalled: defaultdict[str, list[ast.AST]] = defaultdict(list)
    pending: list[ast.AST] = [ast.parse(f"import dataome.cli.commands.{step.replace('-', '_')}")]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.FunctionDef) and not (node.name in called or node.name[:2] == "__"):
            uncalled[node.name].append(node)
        elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
            pending += ast.iter_child_nodes(node)
        if name := _name(node):
            called.add(name)
            pending += uncalled.pop(name, [])
        for module in set(_imported(node)) - modules:
            modules.add(module)
            pending.append(_tree(module))
    return {module.split(".")[0] for module in modules}


def _name(node: ast.AST) -> str | None:
    match node:
        case ast.Name(id=name) | ast.Attribute(attr=name) | ast.alias(name=name):
            return name
    return None


def _imported(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom) and node.module:
        yield node.module
        yield from (f"{node.module}.{alias.name}" for alias in node.names)


@cache
def _tree(module: str) -> ast.AST:
    file = SOURCE / f"{module.replace('.', '/')}.py"
    return ast.parse(file.read_bytes() if file.exists() else "")
