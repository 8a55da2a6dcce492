"""The Luigi side of bulk runs."""
