"""Where nobody watches a bar, a long run is told in log lines."""

import logging

from ists import progress


def test_a_log_gets_plain_lines_and_only_from_a_long_run(caplog, monkeypatch):
    caplog.set_level(logging.INFO, "ists")
    with progress.meter("Explaining", 400, 100) as meter:
        meter.update(100)
    assert caplog.messages == []
    monkeypatch.setattr(progress, "_IN_A_LOG", progress._IN_A_LOG | {"delay": 0, "mininterval": 0})
    with progress.meter("Explaining", 400, 100) as meter:
        meter.update(100)
    assert caplog.messages[-1].startswith("Explaining:  50% 200/400")
    assert all(line.isprintable() for line in caplog.messages)
