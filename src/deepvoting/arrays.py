"""Names for the kinds of array that pass between modules."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[Any]
type Bools = NDArray[np.bool_]
type Floats = NDArray[np.float64]
type Integers = NDArray[np.signedinteger[Any]]
