"""What `luigi --module pipeline` sees. Importing it also sets Luigi's defaults."""

import importlib
import pkgutil

import tasks
from pipeline import full_experiment, models  # noqa: F401
from pipeline.defaults import apply_defaults
from pipeline.loading import load as load

# Luigi finds a task by its being imported.
for module in pkgutil.walk_packages(tasks.__path__, "tasks."):
    importlib.import_module(module.name)

apply_defaults()
