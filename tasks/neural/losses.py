"""The table of a network's loss curves."""

from ists.columns import INTEGER, REAL, TEXT, described

LOSSES = described(
    "A row for each loss, at twenty points of a network's training.",
    step=(INTEGER, "The number of steps taken."),
    loss=(TEXT, "The name of the loss."),
    value=(REAL, "Its mean over the steps since the last row."),
)
