"""Package discovery. setup.cfg cannot both find packages and move `resources/` under `ists`."""

from setuptools import find_packages, setup

setup(
    packages=[*find_packages(include=["ists*", "tasks*", "pipeline*"]), "ists.resources"],
    package_dir={"ists.resources": "resources"},
)
