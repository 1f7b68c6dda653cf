"""Exports a PyTorch model whose compile fails in one layer. It runs with torch and iree-turbine on its path.

torch_model.py LAYERS SEED OUTPUT
"""

import random
import sys

import torch
from iree.turbine import aot


class Encoder(torch.nn.Module):
    """Layers of random widths. The CPU back end cannot link the log10 in the middle one."""

    def __init__(self, layers):
        super().__init__()
        widths = [64, *(16 * random.randint(2, 12) for _ in range(layers))]
        self.layers = torch.nn.ModuleList(map(torch.nn.Linear, widths, widths[1:]))
        self.activations = random.choices([torch.tanh, torch.relu, torch.sigmoid], k=layers)
        self.activations[layers // 2] = torch.log10

    def forward(self, x):
        for layer, activation in zip(self.layers, self.activations, strict=True):
            x = activation(layer(x))
        return x


if __name__ == "__main__":
    layers, seed, output = sys.argv[1:]
    random.seed(seed)
    model = Encoder(int(layers))
    aot.externalize_module_parameters(model)  # as reporters do, to leave the weights out of the file
    aot.export(model, torch.zeros(32, 64)).save_mlir(output)
