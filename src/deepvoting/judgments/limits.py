"""The largest panel that is taken, and how long its searches may run."""

MAX_ISSUES = 5_000
MAX_ANSWERS = 10**7  # Rows × issues.
MAX_FORMULA_LENGTH = 10**6

# Levels of brackets, and of operators. It keeps every walk over a formula within Python's stack.
MAX_DEPTH = 100

# The preference agenda has a constraint for each way round each three candidates.
MAX_PREFERENCE_CANDIDATES = 60

DEFAULT_OUTCOMES = 100
MAX_OUTCOMES = 100_000

DEFAULT_SECONDS = 10.0
MAX_SECONDS = 10**6

# For what explains an outcome and does not decide it: a smallest clash, and the agenda's safety.
QUICK_SECONDS = 2.0
