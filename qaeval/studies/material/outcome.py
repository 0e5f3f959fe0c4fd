"""What a load did."""

from dataclasses import dataclass, field


@dataclass
class Outcome:
    kind: str
    added: int = 0
    changed: int = 0
    unchanged: int = 0
    removed: int = 0
    skipped: int = 0
    warnings: list[str] = field(default_factory=list)
    removals: list[str] = field(default_factory=list)
    """What goes, each as it would follow the word "Removed"."""

    def __str__(self) -> str:
        others = {name: getattr(self, name) for name in ("changed", "unchanged", "removed", "skipped")}
        parts = [f"{self.added:,} added", *(f"{number:,} {name}" for name, number in others.items() if number)]
        return f"{self.kind.capitalize()}: {', '.join(parts)}."
