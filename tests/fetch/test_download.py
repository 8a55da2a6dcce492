import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from ists.errors import ResourceError
from ists.fetch.manifest import Entry, fetch

BODY = b"a corpus file\n" * 1000
CHECKSUM = hashlib.sha256(BODY).hexdigest()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(404 if self.path == "/gone" else 200)
        self.send_header("content-length", str(len(BODY)))
        self.end_headers()
        self.wfile.write({"/cut": BODY[:100], "/other": BODY.upper()}.get(self.path, BODY))

    def log_message(self, *_):
        pass


@pytest.fixture
def entry(tmp_path, monkeypatch):
    """Makes manifest entries whose URLs are on a local server."""
    monkeypatch.setenv("ISTS_CACHE", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("ISTS_MIRROR", raising=False)
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        base = f"http://127.0.0.1:{server.server_port}"
        yield lambda *paths: Entry("ists/x.wa", CHECKSUM, tuple(base + path for path in paths))
        server.shutdown()


def test_the_next_url_is_tried_and_the_download_is_kept(entry):
    assert fetch(entry("/gone", "/good")).read_bytes() == BODY
    assert fetch(entry("/gone")).read_bytes() == BODY


def test_a_damaged_download_is_fetched_again(entry):
    fetch(entry("/good")).write_bytes(b"damaged")
    assert fetch(entry("/good")).read_bytes() == BODY


def test_failures_are_listed_and_leave_no_file(entry, tmp_path):
    with pytest.raises(ResourceError, match=r"404.*no connection.*wrong checksum.*ISTS_MIRROR"):
        fetch(entry("/gone", "/cut", "/other"))
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == []
