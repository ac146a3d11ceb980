"""Builds the files of a release for this platform: `python scripts/release.py [FOLDER]`.

They are the wheel, and a tarball with the program, its man pages, shell completions and licences.
"""

import json
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
COMPLETIONS = {
    "bash": "plycheck.bash",
    "zsh": "_plycheck",
    "fish": "plycheck.fish",
    "elvish": "plycheck.elv",
    "powershell": "plycheck.ps1",
}
SHEET_CREDIT = (
    "The models of scoresheets are fitted to the Handwritten Chess Scoresheet data set of\n"
    "Owen Eicher, Denzel Farmer, Yiyan Li and Nishatul Majid (2021), under CC BY 3.0."
)
NOTICES = ("LICENSE", "LICENCE", "COPYING", "COPYRIGHT", "NOTICE", "UNLICENSE")


def run(*command: str | Path) -> str:
    done = subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, encoding="utf-8")
    return done.stdout


def third_party_licences() -> str:
    """The terms and notices of every crate in the program or the library, and of the C in them."""
    tree = ["cargo", "tree", "--locked", "-p", "plycheck-python", "--edges", "normal,no-proc-macro"]
    linked = {tuple(line.split()[:2]) for line in run(*tree, "--prefix", "none").splitlines()}
    packages = json.loads(run("cargo", "metadata", "--locked", "--format-version", "1"))["packages"]
    parts = [(ROOT / "crates/query/data/openings/README.md").read_text(encoding="utf-8")]
    parts.append(SHEET_CREDIT)
    for package in packages:
        if package["source"] and (package["name"], f"v{package['version']}") in linked:
            folder = Path(package["manifest_path"]).parent
            files = sorted([*folder.glob("*"), *folder.glob("*/*")])
            notices = [f for f in files if f.is_file() and f.name.upper().startswith(NOTICES)]
            texts = [notice.read_text(encoding="utf-8", errors="replace") for notice in notices]
            heading = f"{package['name']} {package['version']}: {package['license']}"
            parts.append("\n\n".join([heading, ", ".join(package["authors"]), *texts]))
    return f"\n\n{'=' * 80}\n".join(parts)


def build_wheel(folder: Path) -> Path:
    # The lowest manylinux tag that fits, in place of one that only this machine accepts.
    portable = ["--config-settings", "maturin.build-args=--compatibility pypi"]
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", *portable, "-w", folder, ".")
    return next(folder.glob("*.whl"))


def lay_out(wheel: Path, folder: Path) -> None:
    """The program is taken from the wheel, so that both files carry the same one."""
    with zipfile.ZipFile(wheel) as archive:
        name = next(name for name in archive.namelist() if "/scripts/plycheck" in name)
        program = folder / Path(name).name
        program.write_bytes(archive.read(name))
    program.chmod(0o755)
    run(program, "man", folder / "man")
    (folder / "completions").mkdir()
    for shell, file in COMPLETIONS.items():
        script = run(program, "completions", shell)
        (folder / "completions" / file).write_text(script, encoding="utf-8")
    shutil.copytree(ROOT / "docs", folder / "docs")
    for path in [ROOT / "README.md", ROOT / "CHANGELOG.md", *ROOT.glob("LICENSE-*")]:
        shutil.copy(path, folder)


def main(out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    # Under this name it goes into the wheel too.
    licences = ROOT / "LICENSE-THIRD-PARTY"
    licences.write_text(third_party_licences(), encoding="utf-8")
    try:
        with tempfile.TemporaryDirectory() as scratch:
            wheel = build_wheel(Path(scratch))
            name = f"plycheck-{wheel.name.split('-')[1]}-{sysconfig.get_platform()}"
            Path(scratch, name).mkdir()
            lay_out(wheel, Path(scratch, name))
            print(shutil.copy(wheel, out))
            print(shutil.make_archive(str(out / name), "gztar", scratch, name))
    finally:
        licences.unlink()


if __name__ == "__main__":
    main(Path(sys.argv[1] if sys.argv[1:] else "dist").resolve())
