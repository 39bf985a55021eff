"""Rules of the design that no linter checks."""

import ast
import subprocess
import sys
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import grimp

from unbraid.tasks.listing import TASKS

ROOT = Path(__file__).resolve().parents[1]

HELP = f"""
import sys
from contextlib import suppress
from unbraid_app.main import main
for words in ([], ["batch"], *([name] for name in {list(TASKS)})):
    with suppress(SystemExit):
        main([*words, "--help"])
    assert not {{"numpy", "PySide6"}} & set(sys.modules), words
"""


def test_no_import_goes_round_in_a_circle():
    """Those inside functions and those for type checkers count too."""
    graph = grimp.build_graph("unbraid", "unbraid_app", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(imports)


def test_no_two_classes_share_a_name():
    trees = (ast.parse(path.read_bytes()) for top in ("engine", "app") for path in (ROOT / top).rglob("*.py"))
    names = Counter(node.name for tree in trees for node in ast.walk(tree) if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_help_waits_for_no_library():
    subprocess.run([sys.executable, "-c", HELP], check=True, stdout=subprocess.DEVNULL)
