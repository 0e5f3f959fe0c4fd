"""Who gets which task, what they send, and which of it counts."""
