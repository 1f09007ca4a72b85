"""Runs in the peers' environment: how preflibtools reads the files named on standard input."""

import json
import sys

from preflibtools.instances import OrdinalInstance


def read(path):
    instance = OrdinalInstance(path)
    names = instance.alternatives_name
    return [
        [count, [sorted(names[a] for a in tier) for tier in order]]
        for order, count in instance.multiplicity.items()
    ]


json.dump([read(path) for path in json.load(sys.stdin)], sys.stdout)
