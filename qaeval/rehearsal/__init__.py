"""A simulated crowd that answers a copy of a study through the real pages."""
