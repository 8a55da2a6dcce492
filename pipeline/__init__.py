"""What `luigi --module pipeline` sees. Importing it also sets Luigi's defaults."""

from pipeline.defaults import apply_defaults
from pipeline.full_experiment import FullExperiment
from tasks.align_tokens import AlignTokens
from tasks.bulk.explain_corpus import ExplainCorpus
from tasks.choose_thresholds import ChooseThresholds
from tasks.chunk import Chunk
from tasks.cross_validate import CrossValidate
from tasks.decode_gold_scores import DecodeGoldScores
from tasks.evaluate import Evaluate
from tasks.evaluate_chunks import EvaluateChunks
from tasks.extract_features import ExtractFeatures
from tasks.fetch_corpus import FetchCorpus
from tasks.neural.build_model import BuildModel
from tasks.postprocess_chunks import PostprocessChunks
from tasks.predict import Predict
from tasks.preprocess import Preprocess
from tasks.propose_links import ProposeLinks
from tasks.pseudo_label import PseudoLabel
from tasks.read_corpus import ReadCorpus
from tasks.report import Report
from tasks.search_alpha import SearchAlpha
from tasks.sentence_scores import SentenceScores
from tasks.train_alignment_model import TrainAlignmentModel
from tasks.train_chunker import TrainChunker
from tasks.train_joint_model import TrainJointModel
from tasks.train_multichunk import TrainMultichunk
from tasks.train_system import TrainSystem

__all__ = [
    "AlignTokens",
    "BuildModel",
    "ChooseThresholds",
    "Chunk",
    "CrossValidate",
    "DecodeGoldScores",
    "Evaluate",
    "EvaluateChunks",
    "ExplainCorpus",
    "ExtractFeatures",
    "FetchCorpus",
    "FullExperiment",
    "PostprocessChunks",
    "Predict",
    "Preprocess",
    "ProposeLinks",
    "PseudoLabel",
    "ReadCorpus",
    "Report",
    "SearchAlpha",
    "SentenceScores",
    "TrainAlignmentModel",
    "TrainChunker",
    "TrainJointModel",
    "TrainMultichunk",
    "TrainSystem",
]

apply_defaults()
