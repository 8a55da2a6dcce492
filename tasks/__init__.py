"""Luigi stages, one a file. Each writes one cached folder of Parquet tables."""
