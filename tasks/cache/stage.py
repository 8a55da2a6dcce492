"""The cached stage, and the task that copies cached results to a place that never changes.

A stage writes one folder, which is named for all that shapes its content.
"""

import re
import shutil
import time
import uuid
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

from luigi.task import flatten

import ists
from ists.atomic import atomic_folder, folder_lock
from ists.digest import digest_of
from ists.paths import outputs_folder
from ists.study.fetch.corpora import CorpusSource
from tasks.cache import journal
from tasks.cache.checked_parameters import OneOf, Resolving
from tasks.cache.footprint import Footprint, footprint, versions
from tasks.cache.stage_folder import RECORD_FILE, Facts, StageFolder

# While a stage is being built, this file of its upstream keys keeps `prune` away from them.
IN_USE_FILE = ".in-use"
# The event of Luigi's asking whether a stage is complete, which it does of every stage.
CHECKED = "ists.stage.checked"
_ALWAYS_NAMED = ("system", "chunks", "split", "part")
# A folder's name says which is which, where a value alone wouldn't.
_ROLES = {
    "chunks": "chunks",
    "train_domain": "train",
    "sentence_domain": "sentences",
    "test_domain": "test",
    "chunker": "chunker",
    "sentence_chunker": "sentence_chunker",
    "solver": "solver",
}


class Stage(Resolving):
    """A subclass gives its parameters, `tables`, `requires` and `build`.

    The key covers the parameters, `outside_inputs`, the upstream keys, and the `footprint`: the
    code that the stage's module imports, with its word lists and the versions of its libraries.
    Parameters with `significant=False` only change speed, and stay out of it.
    """

    # Parameters that the key leaves to `outside_inputs` or to upstream keys: paths, above all.
    unkeyed: ClassVar[tuple[str, ...]] = ("corpus", "vectors", "ppdb")
    # A trained model is spared by `prune`, even when out of date.
    is_model: ClassVar[bool] = False
    # The schema of each table that `build` may write, by name, for the manual and for `load`.
    tables: ClassVar[Mapping[str, Any]] = {}

    def build(self, out: StageFolder) -> Facts | None:
        """Fill the empty folder `out`. What is returned goes into `stage.json` as `facts`."""
        raise NotImplementedError

    def outside_inputs(self) -> dict[str, str]:
        """Digests and versions of files and resources, known without fetching or loading them."""
        return {}

    def extra_modules(self) -> tuple[str, ...]:
        """Modules and libraries that the stage runs, which following its imports would miss."""
        return ()

    def area(self) -> str:
        """The folder under the outputs that holds this stage: its corpus's, if it has one."""
        corpus = self.param_kwargs.get("corpus")
        return CorpusSource(corpus).label if corpus else "common"

    @cached_property
    def keyed_parameters(self) -> dict[str, str]:
        parameters = self.to_str_params(only_significant=True)
        return {name: value for name, value in parameters.items() if name not in self.unkeyed}

    @cached_property
    def upstream(self) -> list["Stage"]:
        return [task for task in flatten(self.requires()) if isinstance(task, Stage)]

    @cached_property
    def ancestors(self) -> list["Stage"]:
        """Every stage that this one rests on, each after its own inputs."""
        return list(dict.fromkeys(s for up in self.upstream for s in (*up.ancestors, up)))

    @cached_property
    def footprint(self) -> Footprint:
        modules = [
            c.__module__ for c in type(self).__mro__ if issubclass(c, Stage) and c is not Stage
        ]
        return footprint((*modules, *self.extra_modules()))

    @cached_property
    def key(self) -> str:
        parts = [
            self.task_family,
            self.keyed_parameters,
            list(self.outside_inputs().items()),
            self.footprint.digest,
            [stage.key for stage in self.upstream],
        ]
        return digest_of(parts)[:12]

    @cached_property
    def shown_parameters(self) -> dict[str, str]:
        """The parameters that shape the tables. They name the folder, and columns of `load`."""
        return self.keyed_parameters

    @cached_property
    def label(self) -> str:
        """The parameters for a person: the words first, and then the numbers that were changed."""
        declared, words, settings = dict(self.get_params()), [], []
        for name, text in self.shown_parameters.items():
            value, parameter = self.param_kwargs[name], declared[name]
            changed = value != parameter._default
            # stage.json has these, and they seldom differ within a cache.
            if not text or name == "annotator" or (name == "encoder" and not changed):
                continue
            if not isinstance(value, str):
                settings += [f"{name}={text}"] if changed else []
            elif changed or not isinstance(parameter, OneOf) or name in _ALWAYS_NAMED:
                words.append(f"{_ROLES[name]}={text}" if name in _ROLES else text)
        return re.sub(r"[^\w.=-]+", "_", "-".join([*words, *settings]))[:160] or "default"

    def output(self) -> StageFolder:
        name = f"{self.label}-{self.key}"
        return StageFolder(outputs_folder() / self.area() / self.task_family / name)

    def complete(self) -> bool:
        """Luigi never looks behind a complete task, so damage further up has to count here."""
        self.trigger_event(CHECKED, self)
        try:
            return self.output().exists() and all(up.output().exists() for up in self.ancestors)
        except Exception as error:  # Luigi only logs these, as a traceback
            journal.failed(self, error)
            raise

    def run(self) -> None:
        self.compute(force=False)

    def compute(self, *, force: bool) -> None:
        """Build the folder. An old one stays until the new one is whole."""
        folder = self.output()
        with folder_lock(folder.path):
            if not force and folder.exists():  # another run built it while this one waited
                return
            started, processor_started = time.monotonic(), time.process_time()
            with atomic_folder(folder.path) as scratch:
                out = StageFolder(scratch, self.tables)
                in_use = scratch / IN_USE_FILE
                in_use.write_text(" ".join(up.key for up in self.ancestors), encoding="ascii")
                facts = self.build(out)
                in_use.unlink()
                times = {
                    "seconds": round(time.monotonic() - started, 2),
                    "processor_seconds": round(time.process_time() - processor_started, 2),
                }
                out.seal(self._record(facts or {}, times))

    def _record(self, facts: Mapping[str, Any], times: Mapping[str, float]) -> dict[str, Any]:
        return {
            "stage": self.task_family,
            "key": self.key,
            "parameters": self.to_str_params(),
            "outside_inputs": self.outside_inputs(),
            "upstream": {f"{s.task_family}/{s.label}": s.key for s in self.upstream},
            "release": ists.__version__,
            "libraries": {"ists": ists.__version__}
            | versions(("luigi", "pandas", "pyarrow"))
            | self.footprint.runtime,
            "is_model": self.is_model,
            **times,
            "facts": dict(facts),
        }


class Publisher(Resolving):
    """A subclass gives `requires` and `publish`, which is called on every run, cached or not."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)  # type: ignore[no-untyped-call]
        self._published = False
        # A central scheduler would take an earlier run's success for this one's.
        self.task_id += f"_{uuid.uuid4().hex[:8]}"

    def publish(self) -> None:
        raise NotImplementedError

    def complete(self) -> bool:
        return self._published

    def run(self) -> None:
        self.publish()
        self._published = True


def copy_folder(source: Path, destination: Path) -> None:
    """Replace `destination`, at once, with a stage's files."""
    with folder_lock(destination), atomic_folder(destination) as scratch:
        shutil.copytree(
            source,
            scratch,
            dirs_exist_ok=True,
            copy_function=shutil.copyfile,
            ignore=shutil.ignore_patterns(RECORD_FILE),
        )
