"""The table of a network's loss curves."""

import pyarrow as pa

LOSSES = pa.schema({"step": pa.int32(), "loss": pa.string(), "value": pa.float64()})
