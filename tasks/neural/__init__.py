"""The stages under `BuildModel`. They import torch only while they run."""
