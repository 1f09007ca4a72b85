"""The largest input that deepvoting takes. Each limit is checked before memory is allocated."""

MAX_CANDIDATES = 1_000

# Below 2**53, so counts are exact as floats, and a sum over all candidates fits 64 bits.
MAX_VOTERS = 10**15

# Elections × ballots × candidates. A rank takes one or two bytes.
MAX_RANKS = 2 * 10**9

# Voters × candidates in one sampled election, whose random numbers are held at once.
MAX_SAMPLED_RANKS = 2 * 10**8

# Numbers in the embedding of a whole batch, at eight bytes each.
MAX_EMBEDDED = 10**9

# What a network trains on. The equivariant one then counts elections of any size.
MAX_TRAINING_CANDIDATES = 40
MAX_TRAINING_VOTERS = 2_000

# Profiles in an exhaustive audit, and edited elections for one axiom in any audit.
MAX_ENUMERATED = 10**7
MAX_AUDIT_EDITS = 10**9

# Ranks recounted for one axiom in one election, by a rule that reads the ballots themselves.
MAX_RECOUNTED = 10**12

MAX_BOOTSTRAP_ROUNDS = 100_000

MAX_FILE_BYTES = 2**30
MAX_TABLE_CELLS = 3 * 10**8
MAX_FILE_RANKS = 3 * 10**8  # Rows × candidates.

# Rules whose work can grow exponentially. Within these, one election takes a few seconds at most.
MAX_KEMENY_PART = 25
MAX_STABLE_CANDIDATES = 62
MAX_STABLE_SUBSETS = 100_000
