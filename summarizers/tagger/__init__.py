"""The compression tagger: which words of a sentence can go."""
