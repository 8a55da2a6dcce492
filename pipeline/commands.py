"""`python -m pipeline compare|trace|stages|show|rerun|prune|results|columns`."""

import argparse
import os
import re
import sys
import textwrap
from collections.abc import Sequence
from pathlib import Path

import luigi

from ists.columns import description
from ists.errors import IstsError
from pipeline.graph import (
    compute_missing,
    require_known,
    select,
    short_path,
    stages_under,
    task_class,
)
from pipeline.inspecting import compare_runs, trace_pair
from pipeline.manual import columns_page, update_results
from pipeline.pruning import delete, is_of_another_release, is_running, unused_folders
from tasks.cache import Stage, StageFolder, journal
from tasks.cache.stage_folder import RECORD_FILE

_FLAGS_HELP = (
    "Any parameter of FullExperiment may follow (--corpus sample); for show and rerun, any of "
    "the stage's own too (--domain images), which narrows the choice."
)
_TRACE_HELP = (
    "Any parameter of Predict may follow, to choose the run: --domain images, --chunks system, "
    "--system deep. By default it is the joint model on D_A, on headlines with gold chunks."
)
_COMPARE_HELP = (
    "The first flags are those of Evaluate, and those after --vs say what differs in the second "
    "run: compare --domain images --vs --l2 0.1. What the cache lacks is computed."
)


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        _run(*_parser().parse_known_args(arguments))
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or Python complains again as it exits
    except (IstsError, OSError, luigi.parameter.ParameterException) as error:
        journal.failed(None, error)
        return 2
    return 0


def _run(options: argparse.Namespace, words: list[str]) -> None:
    place = [*words, "--vs"].index("--vs") if options.command == "compare" else len(words)
    flags = _flags(words[:place])
    match options.command:
        case "compare":
            print(compare_runs(flags, _flags(words[place + 1 :])).rstrip())
        case "trace":
            print(trace_pair(options.pair_id, flags).rstrip())
        case "results" if flags:
            raise IstsError("The manual has the default study's results. Give only --extended.")
        case "results":
            print(*update_results(extended=options.extended), sep="\n")
        case "columns":
            sys.stdout.buffer.write(columns_page().encode())
        case "show" if (Path(options.stage) / RECORD_FILE).is_file():
            _show_folder(StageFolder(Path(options.stage)), options.rows)
        case "show":
            _show(select(task_class(options.task), options.stage, flags)[1], options.rows)
        case "rerun":
            _rerun(*select(task_class(options.task), options.stage, flags))
        case _:
            require_known(flags, cls := task_class(options.task))
            stages = stages_under(cls.from_str_params(flags))
            if options.command == "stages":
                _list(stages)
            else:
                _prune(stages, confirmed=options.yes, all_releases=options.all_releases)


def _parser() -> argparse.ArgumentParser:
    about = "Inspect runs, and tidy the cache."
    parser = argparse.ArgumentParser("python -m pipeline", description=about, allow_abbrev=False)
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, summary: str, epilog: str = _FLAGS_HELP) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=summary, description=summary, epilog=epilog)
        sub.allow_abbrev = False
        if epilog == _FLAGS_HELP:
            sub.add_argument("--task", default="FullExperiment", help="whose stages are meant")
        return sub

    compare = command("compare", "test one run against another", _COMPARE_HELP)
    compare.usage = "%(prog)s FLAGS --vs FLAGS"
    command("stages", "the state, rows, time and path of each stage")
    show = command("show", "a stage's tables: what each column means, and the first rows")
    show.add_argument("stage", help="its name, or the path of a folder that any release wrote")
    show.add_argument("--rows", type=int, default=5)
    trace = command("trace", "follow one test pair through the stages", _TRACE_HELP)
    trace.add_argument("pair_id", metavar="PAIR_ID", help="as in the test set's .wa file")
    command("rerun", "compute a stage and all after it again").add_argument("stage")
    prune = command("prune", "list the folders that are no longer used")
    prune.add_argument("--yes", action="store_true", help="delete them")
    prune.add_argument("--all-releases", action="store_true", help="other releases' folders too")
    results = command("results", "put the study's tables into the manual", "")
    results.add_argument("--extended", action="store_true", help="ExtendedExperiment's too")
    command("columns", "the manual's page of all tables and their columns", "")
    return parser


def _flags(words: Sequence[str]) -> dict[str, str]:
    parts = [p for word in words for p in (word.split("=", 1) if word.startswith("--") else [word])]
    if len(parts) % 2 or not all(name.startswith("--") for name in parts[::2]):
        raise IstsError(f"Can't read {' '.join(words)!r}. Give each parameter as --name value.")
    return {
        n[2:].replace("-", "_"): value for n, value in zip(parts[::2], parts[1::2], strict=True)
    }


def _state(stage: Stage) -> str:
    folder = stage.output()
    if is_running(folder.path):
        return "running"
    if folder.exists():
        return "done"
    return "damaged" if folder.path.exists() else "to do"


def _list(stages: list[Stage]) -> None:
    order = [stage.task_family for stage in sorted(stages, key=lambda s: len(s.ancestors))]
    print(f"{'stage':<22}{'state':<9}{'rows':>8}{'seconds':>9}  path")
    for stage in sorted(stages, key=lambda s: (order.index(s.task_family), s.label)):
        state, rows, seconds = _state(stage), "", ""
        if state == "done":
            record = stage.output().record()
            rows, seconds = str(sum(record["rows"].values())), f"{record['seconds']:.1f}"
        path = short_path(stage.output().path)
        print(f"{stage.task_family:<22}{state:<9}{rows:>8}{seconds:>9}  {path}")


def _show(stages: list[Stage], rows: int) -> None:
    done = [stage for stage in stages if stage.output().exists()]
    if not done:
        name = stages[0].task_family
        raise IstsError(
            f"{name} has not been computed with these parameters. "
            f"Run `luigi --module pipeline {name}` with them first."
        )
    _show_folder(done[0].output(), rows)
    if others := [stage.label for stage in done[1:]]:
        print("\nGive parameters, such as --domain, to see another:", *others, sep="\n  ")


def _show_folder(folder: StageFolder, rows: int) -> None:
    if not folder.exists():
        raise IstsError(f"{folder.path} is damaged. Run its stage again.")
    lines = [str(short_path(folder.path))]
    lines += [f"{name}: {value}" for name, value in folder.facts.items()]
    for name, count in folder.record()["rows"].items():
        table = folder.table(name)
        lines += ["", *_wrapped(f"{name}.parquet, {count} rows. {description(table.schema)}")]
        for field in table.schema:
            lines += _wrapped(f"  {field.name}: {field.type}  {description(field)}")
        if count and rows > 0:
            head = table.slice(0, rows).to_pandas()
            text = head.to_string(index=False, max_colwidth=32, max_cols=12, float_format="%.4f")
            lines += ["", text]
    print(re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", "\N{REPLACEMENT CHARACTER}", "\n".join(lines)))


def _wrapped(text: str) -> list[str]:
    return textwrap.wrap(text, 100, subsequent_indent=" " * 6)


def _rerun(root: luigi.Task, chosen: list[Stage]) -> None:
    keys = {stage.key for stage in chosen}
    again = [x for x in stages_under(*chosen, root) if keys & {y.key for y in (*x.ancestors, x)}]
    for number, stage in enumerate(again, start=1):
        compute_missing(*stage.upstream)
        journal.say(f"[{number}/{len(again)}] {stage.task_family} {stage.label}")
        stage.compute(force=True)
    if stages_under(root)[-1].key == again[-1].key and not isinstance(root, Stage):
        root.run()  # publishes the new report


def _prune(current: list[Stage], *, confirmed: bool, all_releases: bool) -> None:
    unused = unused_folders(current)
    folders = [folder for folder in unused if all_releases or not is_of_another_release(folder)]
    if spared := len(unused) - len(folders):
        journal.say(f"Folders of other releases are kept ({spared}). --all-releases includes them.")
    size = sum(p.stat().st_size for folder in folders for p in folder.rglob("*") if p.is_file())
    for folder in folders:
        if not confirmed or delete(folder):
            print(short_path(folder))
    summary = f"{len(folders)} folders, {size / 1e6:.1f} MB"
    done = f"Deleted {summary}." if confirmed else f"Would delete {summary}. Add --yes to do so."
    print(done if folders else "Nothing to delete.")
