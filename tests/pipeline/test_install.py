import shutil
import subprocess
import sys

import pytest

from tests.experiment import QUICK, ROOT, stages_run


def test_installed_from_a_git_url_it_runs_from_an_empty_folder(warm, tmp_path_factory):
    """pip builds the wheel on the way. Equal cache keys show that every file is in it."""
    if not (ROOT / ".git").exists():
        pytest.skip("not a git checkout")
    clone, site = tmp_path_factory.mktemp("clone"), tmp_path_factory.mktemp("site")
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).split("\0"):
        if (ROOT / name).is_file():
            (clone / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(ROOT / name, clone / name)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    for command in (["init", "-q"], ["add", "."], [*identity, "commit", "-qm", "Copy"]):
        subprocess.run(["git", *command], cwd=clone, check=True)
    options = ("--no-deps", "--no-build-isolation", "--no-index", "--no-compile", "--target", site)
    warm.run(sys.executable, "-m", "pip", "install", *options, f"git+{clone.as_uri()}")
    installed = {path.name for path in site.iterdir() if not path.name.endswith("-info")}
    assert installed == {"bin", "ists", "pipeline", "tasks"}
    before = set(site.rglob("*"))

    outside = {"PYTHONPATH": site, "PYTHONDONTWRITEBYTECODE": 1}
    where = "import ists.paths; print(ists.paths.resources_folder())"
    assert warm.run(sys.executable, "-c", where, **outside).stdout.startswith(str(site))
    folders = set(warm.outputs.glob("*/[A-Z]*/[!.]*"))
    for stage in ("FetchCorpus", "Report"):
        shutil.rmtree(warm.outputs / "sample" / stage)
    result = warm.luigi("FullExperiment", *QUICK, **outside)
    assert {"FetchCorpus", "Report"} <= set(stages_run(result))
    assert set(warm.outputs.glob("*/[A-Z]*/[!.]*")) == folders
    compared = warm.run(sys.executable, "-m", "ists", "compare", "It rose", "It fell", **outside)
    assert "rose" in compared.stdout
    assert set(site.rglob("*")) == before
