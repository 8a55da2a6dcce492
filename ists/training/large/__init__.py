"""The large network, which starts from an entailment model."""
