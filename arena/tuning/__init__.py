"""Train-before-Test: every open model gets the same fine-tuning, and is measured before and after.

The method is that of Zhang, Dominguez-Olmedo and Hardt. Only `hugging_face` imports torch, and
nothing here needs Django. `votes.tuning` has the command, and stores the results in an arena.
"""
