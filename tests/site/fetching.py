"""Make this kernel find packages as the browser's does: only those that a cell has imported, and what they need."""

import ast
import sys
from functools import cache
from importlib.machinery import PathFinder
from importlib.metadata import packages_distributions, requires

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

OWNERS = {name: set(map(canonicalize_name, owners)) for name, owners in packages_distributions().items()}
FETCHED = set()


@cache
def fetch(distribution):
    FETCHED.add(canonicalize_name(distribution))
    for needed in map(Requirement, requires(distribution) or ()):
        if not needed.marker or needed.marker.evaluate({"extra": ""}):
            fetch(needed.name)


def fetch_imports(cell):
    for node in ast.walk(ast.parse(cell.raw_cell)):
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            for name in [node.module] if isinstance(node, ast.ImportFrom) else [a.name for a in node.names]:
                for owner in OWNERS.get(name.partition(".")[0], ()):
                    fetch(owner)


class OnlyFetched(PathFinder):
    @classmethod
    def find_spec(cls, name, path=None, target=None):
        is_missing = name in OWNERS and FETCHED.isdisjoint(OWNERS[name])
        return None if is_missing else super().find_spec(name, path, target)


def start(shell, preloaded, wheels):
    """`wheels` is a folder of unpacked wheels. The kernel loads those without what they require."""
    for distribution in ("ipykernel", *preloaded):
        fetch(distribution)
    for shipped in wheels.iterdir():
        OWNERS.pop(shipped.name, None)
    sys.path.insert(0, str(wheels))
    sys.meta_path[sys.meta_path.index(PathFinder)] = OnlyFetched
    shell.events.register("pre_run_cell", fetch_imports)
