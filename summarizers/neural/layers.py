"""Network parts."""

import torch
from torch import Tensor, nn


class BiLSTM(nn.Module):
    """Padding doesn't change its output. Packed sequences would do the same, but miss the fast CPU kernels."""

    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.ahead = nn.LSTM(inputs, hidden, batch_first=True)
        self.back = nn.LSTM(inputs, hidden, batch_first=True)

    def forward(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        rows, steps = inputs.shape[:2]
        columns = torch.arange(steps, device=inputs.device)
        mirrored = torch.where(columns < lengths[:, None], lengths[:, None] - 1 - columns, columns)
        order = (mirrored + steps * torch.arange(rows, device=inputs.device)[:, None]).flatten()

        def mirror(values: Tensor) -> Tensor:
            return values.flatten(0, 1).index_select(0, order).view(rows, steps, -1)

        return torch.cat([self.ahead(inputs)[0], mirror(self.back(mirror(inputs))[0])], dim=2)


def present(lengths: Tensor) -> Tensor:
    """True where a padded batch of these lengths holds an item."""
    return torch.arange(int(lengths.max()), device=lengths.device) < lengths[:, None]


def padded(rows: Tensor, lengths: Tensor) -> Tensor:
    """Runs of rows that lie end to end, as a batch. `[present(lengths)]` undoes it."""
    mask = present(lengths)
    return rows.new_zeros(*mask.shape, rows.shape[1]).index_put((mask,), rows)


def run_sums(rows: Tensor, lengths: Tensor) -> Tensor:
    """The sum of each run of rows."""
    runs = torch.arange(len(lengths), device=lengths.device).repeat_interleave(lengths)
    return rows.new_zeros(len(lengths), rows.shape[1]).index_add(0, runs, rows)


def two_layers(inputs: int, hidden: int) -> nn.Module:
    """A small network that gives one logit."""
    return nn.Sequential(nn.Linear(inputs, hidden), nn.Tanh(), nn.Linear(hidden, 1), nn.Flatten(0))
