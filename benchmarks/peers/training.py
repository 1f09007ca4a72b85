"""The paper's recipe in eager PyTorch: batch 32, L1 loss, Adam."""

import torch
from torch import nn

from benchmarks.timing import best_seconds, keep_to_one_core


def step_seconds(steps=2_000):
    keep_to_one_core()
    torch.set_num_threads(1)
    layers = [part for size in (49, 120, 120, 120) for part in (nn.Linear(size, 120), nn.ReLU())]
    network = nn.Sequential(*layers, nn.Linear(120, 7), nn.Softmax(dim=-1))
    optimizer = torch.optim.Adam(network.parameters(), lr=1e-3)
    inputs, targets = torch.rand(steps, 32, 49), torch.eye(7)[torch.randint(7, (steps, 32))]

    def train():
        for features, lotteries in zip(inputs, targets, strict=True):
            optimizer.zero_grad()
            nn.functional.l1_loss(network(features), lotteries).backward()
            optimizer.step()

    return best_seconds(train, repeats=3) / steps
