"""The `meaning` fixture, in real runs of pytest with the default model."""

import subprocess
import sys

import pytest

import ists.snapshots  # noqa: F401  pytester forgets what a run imports, and the model with it

pytest_plugins = ["pytester"]

RECORDED = "Refunds take 5 days. Keep your receipt."
REWORDED = "Refunds take five days. Keep your receipt."
CHANGED = "Refunds take 8 days. Keep your receipt."


@pytest.fixture
def run(pytester, monkeypatch):
    """Run a test with this one assertion."""
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    monkeypatch.delenv("PYTEST_XDIST_WORKER", raising=False)  # or syrupy takes the run for a worker
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def run(assertion, *flags, plugins=("syrupy", "ists.pytest_plugin")):
        pytester.makepyfile(test_bot=f"def test_reply(meaning):\n    assert {assertion}")
        return pytester.runpytest(*(f"-p{name}" for name in plugins), *flags)

    return run


@pytest.fixture
def snapshot_file(run, pytester):
    run(f"{RECORDED!r} == meaning", "--snapshot-update").assert_outcomes(passed=1)
    return pytester.path / "__snapshots__/test_bot/test_reply.meaning"


def test_a_rewording_passes_and_is_never_recorded_over_the_snapshot(run, snapshot_file):
    run(f"{REWORDED!r} == meaning").assert_outcomes(passed=1)
    run(f"meaning == {REWORDED!r}", "--snapshot-update").assert_outcomes(passed=1)
    assert snapshot_file.read_text("utf-8") == RECORDED + "\n"


def test_a_change_fails_with_its_phrases_until_it_is_recorded(run, snapshot_file, pytester):
    result = run(f"{CHANGED!r} == meaning", "--junitxml=report.xml")
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(["E *assert Conflict. A is the snapshot*", "E *“5*” / “8*”"])
    assert "“8" in (pytester.path / "report.xml").read_text("utf-8")
    run(f"{CHANGED!r} == meaning", "--snapshot-update").assert_outcomes(passed=1)
    assert snapshot_file.read_text("utf-8") == CHANGED + "\n"


@pytest.mark.parametrize(
    ("options", "passed"),
    [
        ("(fail_on='negation')", 1),
        ("(fail_on=['negation', 'conflict'])", 0),
        ("(fail_on='negation')(context='How long does a refund take?')", 1),
        (f"(also={CHANGED!r})", 1),
        ("(name='other', fail_on='negation')", 0),
    ],
)
def test_options_say_what_may_change(run, snapshot_file, options, passed):
    run(f"{CHANGED!r} == meaning{options}").assert_outcomes(passed=passed, failed=1 - passed)


@pytest.mark.parametrize(
    ("assertion", "message"),
    [
        ("' ' == meaning", "*output is empty*"),
        ("None != meaning", "*of type NoneType*"),
        ("'Yes.' == meaning(fail_on='numbers')", "*can't be 'numbers'*"),
        ("'Yes.' == meaning(failon='number')", "*argument 'failon'*"),
    ],
)
def test_a_mistake_fails_and_records_nothing(run, pytester, assertion, message):
    result = run(assertion, "--snapshot-update")
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines([message])
    assert not list(pytester.path.rglob("*.meaning"))


def test_a_dict_is_recorded_as_json_once_that_is_asked_for(run, pytester):
    run("{'price': 5} == meaning").stdout.fnmatch_lines(["*Record it with --snapshot-update*"])
    run("{'price': 5} == meaning", "--snapshot-update")
    assert next(pytester.path.rglob("*.meaning")).read_text("utf-8") == '{\n  "price": 5\n}\n'


def test_an_unused_snapshot_is_reported_and_an_update_removes_it(run, snapshot_file):
    assert run("True").ret == pytest.ExitCode.TESTS_FAILED
    run("True", "--snapshot-update")
    assert not snapshot_file.exists()


def test_without_syrupy_the_fixture_names_the_extra(run):
    result = run("'Yes.' == meaning", plugins=["ists.pytest_plugin"])
    result.stdout.fnmatch_lines(["*pip install 'ists[[]pytest]'*"])


def test_the_plugin_adds_only_itself_to_the_start_of_pytest():
    code = "import sys, pytest; had = {*sys.modules}; import ists.pytest_plugin as _; "
    code += "print(*sorted({*sys.modules} - had))"
    added = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert added.split() == ["ists", "ists.pytest_plugin"]
