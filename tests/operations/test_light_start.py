"""Every process would pay for these libraries in memory and start-up time, used or not."""

import pytest

from testbed.installation import Installation

LARGE = ["scipy.special", "scipy.sparse", "scipy.optimize", "scipy.stats", "pypdfium2", "mammoth"]
LARGE += ["PIL", "clevercsv", "python_calamine", "phonenumbers", "arena.tuning"]
START = """
import json, sys
import arena.wsgi
from arena.celery import app
app.loader.import_default_modules()
print(json.dumps(list(sys.modules)))
"""


@pytest.mark.slow
def test_large_libraries_are_loaded_only_when_they_are_used(tmp_path):
    """Write `import scipy` and `scipy.special.ndtr(...)`, which scipy loads at the first call."""
    loaded = Installation(tmp_path).python(START)
    assert "ratings.tasks" in loaded
    assert [name for name in LARGE if name in loaded] == []


@pytest.mark.slow
def test_after_a_command_the_whole_database_is_in_one_file(tmp_path):
    installation = Installation(tmp_path)
    installation.run("import", "Support", installation.write("prompts.csv", "prompt\nHello.\n"))
    assert [file.name for file in tmp_path.rglob("arena.sqlite3*")] == ["arena.sqlite3"]
