"""The plain install: the built wheel, in an environment that has only what the wheel requires."""

import ast
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from tests.experiment import QUICK, ROOT, Workspace

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform == "win32", reason="needs symbolic links"),
]

PACKAGES = ("ists", "pipeline", "tasks")
# The only modules that may import a library of an extra.
FOR_EXTRAS = re.compile(r"/training/|^tasks/neural/|stanza|^ists/(documents/pdf|snapshots|pytest_)")
# And those that may import only one of them, inside a function.
LAZY = {("annotators.py", "stanza"), ("pools.py", "distributed")}
PIP = (sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check")


def required_by(requirements):
    """The installed distributions that these need, with all that those need."""
    found, waiting = {}, [(line, "") for line in requirements]
    while waiting:
        line, extra = waiting.pop()
        needed = Requirement(line)
        if needed.marker is None or needed.marker.evaluate({"extra": extra}):
            for wanted in ("", *needed.extras):
                if (needed.name, wanted) not in found:
                    found[needed.name, wanted] = distribution = metadata.distribution(needed.name)
                    waiting += [(line, wanted) for line in distribution.requires or ()]
    return found.values()


def link(requirements, site):
    for distribution in required_by(requirements):
        listed = (line.split(",")[0] for line in distribution.read_text("RECORD").splitlines())
        for top in {name.split("/")[0] for name in listed} - {"..", "__pycache__"}:
            if not (site / top).is_symlink():
                (site / top).symlink_to(distribution.locate_file(top))


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.split(".")[0]


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    """Its Python and its site-packages. Requirements are linked from here, not downloaded."""
    folder = tmp_path_factory.mktemp("plain")
    source, prefix = folder / "source", folder / "venv"
    for name in (*PACKAGES, "resources"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("setup.py", "setup.cfg", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    pip = Workspace(folder)
    pip.run(*PIP, "wheel", "--no-deps", "--no-build-isolation", "--no-index", source, PYTHONPATH="")
    (wheel,) = folder.glob("*.whl")
    shutil.rmtree(source)

    venv.create(prefix, symlinks=True)
    python = prefix / "bin/python"
    site = Path(sysconfig.get_path("purelib", "venv", {"base": str(prefix)}))
    (about,) = (p for p in zipfile.Path(wheel).iterdir() if p.name.endswith(".dist-info"))
    link(metadata.PathDistribution(about).requires, site)
    pip.run(*PIP, "--python", python, "install", "--no-index", "--no-compile", wheel, PYTHONPATH="")
    return python, site


def test_every_library_that_is_imported_is_required(plain):
    python, site = plain
    own = (path.name for path in site.iterdir() if not path.is_symlink())
    assert {name for name in own if not name.endswith(".dist-info")} == set(PACKAGES)
    files = (path for name in PACKAGES for path in (site / name).rglob("*.py"))
    libraries = {
        name
        for path in files
        if not FOR_EXTRAS.search(path.relative_to(site).as_posix())
        for name in imported_by(path)
        if (path.name, name) not in LAZY
    } - {*sys.stdlib_module_names, "colorama"}  # which only Windows needs
    script = "import sys, importlib.util as u; print(*(n for n in sys.argv if not u.find_spec(n)))"
    extras = ["torch", "stanza", "distributed", "pytest"]
    missing = subprocess.check_output([python, "-I", "-c", script, *libraries, *extras], text=True)
    assert missing.split() == ["-c", *extras]


def test_it_runs_outside_the_checkout_and_writes_nothing_into_the_package(plain, warm):
    python, site = plain
    before = {path for name in PACKAGES for path in (site / name).rglob("*")}
    outside = {"PYTHONPATH": "", "PYTHONDONTWRITEBYTECODE": 1}
    command = python.with_name("ists")

    # Equal cache keys show that every module, word list, template and model is in the wheel.
    listed = warm.run(python, "-m", "pipeline", "stages", *QUICK, **outside).stdout.splitlines()[1:]
    assert {line.split()[1] for line in listed} == {"done"}
    shutil.rmtree(warm.outputs / "sample/FetchCorpus")
    small = (*QUICK[:2], "--systems", "baseline", "--domains", "images")
    warm.run(python, "-m", "luigi", "--module", "pipeline", "FullExperiment", *small, **outside)
    joint = warm.run(command, "compare", "It rose", "It fell", "--model", "joint", **outside)
    assert "rose" in joint.stdout
    quiz, key = (ROOT / "docs/examples" / name for name in ("quiz.csv", "key.csv"))
    warm.run(command, "grade", quiz, "--answer-key", key, "--out", "graded.html", **outside)
    assert "evaporates" in (warm.folder / "graded.html").read_text("utf-8")

    extra = ("--module", "pipeline", "BuildModel", "--corpus", "sample")
    assert "[train]" in warm.run(python, "-m", "luigi", *extra, ok=False, **outside).stderr
    assert {path for name in PACKAGES for path in (site / name).rglob("*")} == before


def test_pytest_does_not_take_a_user_s_tasks_module_for_the_plugin_s(plain):
    _, site = plain
    assert (site / "tasks/cache/__init__.py").exists() and not (site / "tasks/__init__.py").exists()


def test_the_engineers_first_test_runs_as_pasted(plain, tmp_path):
    python, site = plain
    (wheel,) = metadata.distributions(name="ists", path=[str(site)])
    extra = tmp_path / ".extra"
    extra.mkdir()
    link([line.split(";")[0] for line in wheel.requires if 'extra == "pytest"' in line], extra)
    guide = (ROOT / "docs/engineers.md").read_text("utf-8")
    blocks = re.findall(r"^```\w+\n(.*?)^```", guide, re.MULTILINE | re.DOTALL)
    test, commands, shown, conftest = blocks[:4]
    (tmp_path / "test_support.py").write_text(test, "utf-8")
    (tmp_path / "conftest.py").write_text(conftest, "utf-8")
    shutil.copy(ROOT / "docs/examples/glossary.toml", tmp_path)
    for line in commands.splitlines():
        words = shlex.split(line, comments=True)
        start = words.index("pytest")
        variables = dict(word.split("=", 1) for word in words[:start])
        variables |= {"PYTHONPATH": extra, "PYTHONDONTWRITEBYTECODE": 1}
        passes = "# exits" not in line
        ran = Workspace(tmp_path).run(python, "-m", *words[start:], ok=passes, **variables)
    assert " ".join(shown.split()) in " ".join(ran.stdout.split())
