import doctest
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def test_the_readmes_example_runs():
    script = "\n".join(examples("README.md", "python"))
    said = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True)
    assert "is illegal: the knight on c3 is pinned" in said


@pytest.mark.parametrize(
    "page", ["docs/python.md", "docs/guides/python-chess.md", "docs/guides/data.md"]
)
def test_each_example_prints_what_the_manual_shows(page, tmp_path, monkeypatch):
    (tmp_path / "fixtures").symlink_to(ROOT / "fixtures")
    monkeypatch.chdir(tmp_path)
    test = doctest.DocTestParser().get_doctest(
        "\n".join(examples(page, "pycon")), {}, page, page, 0
    )
    results = doctest.DocTestRunner(
        optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    ).run(test)
    assert results.failed == 0 < results.attempted


def test_the_stubs_describe_the_compiled_half(tmp_path):
    (tmp_path / "mypy.ini").write_text(
        "[mypy]\nfollow_imports = silent\nignore_missing_imports = True\n"
    )
    command = [
        sys.executable,
        "-m",
        "mypy.stubtest",
        "--mypy-config-file",
        "mypy.ini",
        "plycheck._native",
    ]
    done = subprocess.run(command, cwd=tmp_path, check=False, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
