"""What `luigi --module pipeline` sees."""

from tasks.fetch_corpus import FetchCorpus
from tasks.read_corpus import ReadCorpus

__all__ = ["FetchCorpus", "ReadCorpus"]
