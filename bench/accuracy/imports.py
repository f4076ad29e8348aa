"""Prints [importer, imported] pairs, found by Python's own parser and import machinery."""
import ast
import json
import sys
from importlib.machinery import PathFinder
from pathlib import Path

root = Path.cwd()


def find(parts, folders):
    origin = None
    for part in parts:
        spec = PathFinder.find_spec(part, folders)
        if not spec:
            return None
        origin, folders = spec.origin, list(spec.submodule_search_locations or [])
    return origin


def imported(file):
    # As pytest does, the folder above a file's package is on the path.
    own = next(folder for folder in file.parents if not (folder / "__init__.py").exists())
    # A subproject is taken to be installed, as the project is.
    projects = [folder for folder in file.parents if (folder / "pyproject.toml").exists()]
    projects = [folder for folder in projects if folder.is_relative_to(root)] + [root]
    path = [str(own), *(str(folder / inner) for folder in projects for inner in ("", "src"))]
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (find(alias.name.split("."), path) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            parts, folders = node.module.split(".") if node.module else [], path
            if node.level:
                package = file.parents[node.level - 1]
                parts, folders = [package.name, *parts], [str(package.parent)]
            for alias in node.names:
                yield find([*parts, alias.name], folders) or find(parts, folders)


pairs = []
for name in json.load(sys.stdin):
    pairs += [[name, str(Path(found).relative_to(root))] for found in imported(root / name) if found]
print(json.dumps(pairs))
