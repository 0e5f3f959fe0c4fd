"""EXCONSUMM's decisions one at a time, for decoding. A step is so small that NumPy takes it faster than torch."""

import numpy as np
from numpy.typing import NDArray
from torch import Tensor, nn

Floats = NDArray[np.float32]


def floats(tensor: Tensor) -> Floats:
    return tensor.detach().cpu().numpy()


def _times(matrix: Floats, vector: Floats) -> Floats:
    """Not `@`: that wakes BLAS's threads, which then fight torch's for the cores."""
    product: Floats = np.einsum("ij,j->i", matrix, vector)
    return product


class Memory:
    """An LSTM's state, advanced one input at a time."""

    def __init__(self, lstm: nn.LSTM) -> None:
        self._from_input, self._from_state, *biases = map(floats, lstm.parameters())
        self._bias = biases[0] + biases[1]
        self.state = self._cell = np.zeros(lstm.hidden_size, np.float32)

    def advance(self, inputs: Floats) -> None:
        gates = (_times(self._from_input, inputs) + _times(self._from_state, self.state) + self._bias).reshape(4, -1)
        let_in, keep, _, let_out = 0.5 + 0.5 * np.tanh(0.5 * gates)
        self._cell = keep * self._cell + let_in * np.tanh(gates[2])
        self.state = let_out * np.tanh(self._cell)


class Decider:
    """A `layers.two_layers` network whose first inputs are known ahead, and whose last depend on the decisions."""

    def __init__(self, network: nn.Module, known: Tensor) -> None:
        first, first_bias, second, second_bias = network.parameters()
        self._known = floats(known @ first[:, : known.shape[1]].T + first_bias)
        self._rest, self._second = floats(first[:, known.shape[1] :]), floats(second[0])
        self._bias = float(floats(second_bias)[0])

    def logit(self, row: int, rest: Floats) -> float:
        return float(self._second @ np.tanh(self._known[row] + _times(self._rest, rest))) + self._bias
