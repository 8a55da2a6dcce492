import hashlib
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from ists.errors import ResourceError
from ists.study.fetch.corpora import ManifestEntry, fetch

BODY = random.Random(0).randbytes(600_000)


@pytest.fixture
def get(site):
    site.files |= {"/good": BODY, "/other": BODY[::-1]}
    checksum = hashlib.sha256(BODY).hexdigest()
    return lambda *paths: fetch(
        ManifestEntry("ists/x.wa", checksum, tuple(site.url + p for p in paths))
    )


def test_the_next_url_is_tried_and_the_download_is_kept(site, get):
    assert get("/gone", "/good").read_bytes() == BODY
    assert get("/gone").read_bytes() == BODY
    assert site.requests == [("/gone", 0), ("/good", 0)]


def test_a_damaged_download_is_fetched_again(get):
    get("/good").write_bytes(b"damaged")
    assert get("/good").read_bytes() == BODY


@pytest.mark.parametrize("takes_ranges", [True, False])
def test_passing_faults_are_retried(site, get, takes_ranges):
    site.takes_ranges = takes_ranges
    site.faults["/good"] = [503, "cut", 429, "drop"]
    assert get("/good").read_bytes() == BODY


def test_a_body_that_is_cut_again_and_again_is_resumed_each_time(site, get):
    site.faults["/good"] = ["cut"] * 9
    assert get("/good").read_bytes() == BODY
    assert [start for _, start in site.requests] == [n * site.cut for n in range(10)]


def test_the_next_run_goes_on_from_what_a_failed_one_received(site, get):
    site.faults["/good"] = ["cut", 403]
    with pytest.raises(ResourceError, match="403"):
        get("/good")
    assert get("/good").read_bytes() == BODY
    assert site.requests[-1] == ("/good", site.cut)


@pytest.mark.parametrize("left", [b"wrong", BODY, BODY + b"more"], ids=["wrong", "whole", "long"])
def test_whatever_a_killed_run_left_the_file_is_right(get, tmp_path, left):
    (tmp_path / "cache/corpora/ists").mkdir(parents=True)
    (tmp_path / "cache/corpora/ists/.x.wa.partial").write_bytes(left)
    assert get("/good").read_bytes() == BODY


def test_runs_at_the_same_time_download_once(site, get):
    with ThreadPoolExecutor(3) as pool:
        assert all(path.read_bytes() == BODY for path in pool.map(get, ["/good"] * 3))
    assert len(site.requests) == 1


def test_lasting_failures_are_listed_and_leave_no_file(site, get, tmp_path):
    site.takes_ranges = False
    site.faults |= {"/busy": [503] * 99, "/good": ["cut"] * 99}
    with pytest.raises(ResourceError, match=r"404.*503.*cut short.*wrong checksum.*ISTS_MIRROR"):
        get("/gone", "/busy", "/good", "/other")
    assert len(site.requests) < 20
    assert [p for p in tmp_path.rglob("*") if p.is_file() and p.suffix != ".lock"] == []
