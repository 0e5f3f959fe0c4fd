import csv
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from tests.support import factories
from tests.support.installation import Installation

ROOT = Path(__file__).resolve().parents[2]


@pytest.mark.parametrize("package", ["qaeval", "oracles", "summarizers"])
def test_every_declared_name_imports(package):
    exec(f"from {package} import *", found := {})
    assert set(import_module(package).__all__) <= set(found)


@pytest.mark.system
def test_the_manuals_examples_run_without_a_warning(tmp_path):
    site = Installation(tmp_path, PYTHONPATH=str(ROOT))
    site.skip_migrating()
    for kind, rows in (("documents", factories.document_rows(2)), ("questions", factories.question_rows(2))):
        with (tmp_path / f"{kind}.csv").open("w", newline="") as file:
            csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
    script = "".join(re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "python.md").read_text(), re.S))
    command = [sys.executable, "-W", "error:qaeval:DeprecationWarning", "-c", script]
    done = subprocess.run(command, env=site.environment, cwd=tmp_path, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr[-3000:]
    assert all(text in done.stdout for text in ("1.0\n", "Review and launch", "\\toprule", "Suggestion(mark=1.0"))
