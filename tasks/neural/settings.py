"""The pretrained encoders of the shipped recipe."""

SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
LARGE_ENCODER = "cross-encoder/nli-deberta-v3-xsmall"

# The large network learns from one draw of examples, and the small one from two in turn.
DRAWS = ("large", "start", "finish")
