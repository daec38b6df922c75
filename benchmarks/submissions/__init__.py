"""How many real wrong submissions are caught, with each author's fix as the reference.

formats.tsv has model-labelled formats for AtCoder tasks that the ConDefects set has pairs for.
"""
