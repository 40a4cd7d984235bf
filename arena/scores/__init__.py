"""Public benchmark scores, perplexity and training compute, as admins imported them.

`ratings.benchmarks` says what they mean.
"""
