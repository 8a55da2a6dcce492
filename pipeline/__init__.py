"""What `luigi --module pipeline` sees."""

from tasks.chunk import Chunk
from tasks.evaluate_chunks import EvaluateChunks
from tasks.fetch_corpus import FetchCorpus
from tasks.postprocess_chunks import PostprocessChunks
from tasks.preprocess import Preprocess
from tasks.read_corpus import ReadCorpus
from tasks.train_chunker import TrainChunker

__all__ = [
    "Chunk",
    "EvaluateChunks",
    "FetchCorpus",
    "PostprocessChunks",
    "Preprocess",
    "ReadCorpus",
    "TrainChunker",
]
