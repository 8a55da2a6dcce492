"""Readers and writers: the task's own files, and users' tables."""
