"""Users' own tables: CSV, TSV, XLSX, JSON Lines and Parquet, read as people really save them."""
