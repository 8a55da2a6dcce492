"""Moves the networks' logits, as another processor's 8-bit arithmetic would."""

import zlib

import numpy as np

from ists.systems.network.graph import OnnxNetwork

JITTER = 0.2
unjittered_read = OnnxNetwork.read


def jittered(outputs, seed):
    """Each logit moves by `JITTER`, up or down. A pair always gets the same moves from a seed."""
    rng = np.random.default_rng(
        [seed, zlib.crc32(ascii((outputs.a.text, outputs.b.text)).encode())]
    )

    def noise(values):
        return rng.choice([-JITTER, JITTER], np.shape(values)).astype(np.float32)

    classes = outputs.classes * np.exp(noise(outputs.classes))
    return outputs._replace(
        classes=classes / classes.sum(1, keepdims=True),
        similarity=outputs.similarity + float(noise(0)) / 2,
        stances=(outputs.stances + noise(outputs.stances)).tolist(),
        marks=(outputs.marks + noise(outputs.marks)).tolist(),
        changes=outputs.changes + noise(outputs.changes),
    )


def jitter_all(seed):
    """In this process only."""
    OnnxNetwork.read = lambda self, pairs: (jittered(x, seed) for x in unjittered_read(self, pairs))
