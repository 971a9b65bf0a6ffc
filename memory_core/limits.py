"""Limits on input, each well above real use. docs/api.md lists them."""

MAX_BODY_BYTES = 64 * 1024 * 1024
MAX_NESTING = 100
MAX_WINDOW_MESSAGES = 100_000
MAX_MESSAGE_VALUES = 1_000_000
MAX_MESSAGE_BLOCKS = 20_000
MAX_BATCH_EVENTS = 10_000
# For all of one request's events: the messages in their windows, with deltas filled in, and the blocks not seen before.
MAX_REQUEST_MESSAGES = 2_000_000
MAX_REQUEST_NEW_BLOCKS = 200_000
MAX_NAME_CHARS = 200
MAX_TAGS = 50
MAX_CONSTRAINTS = 200
MAX_CONSTRAINT_BYTES = 256 * 1024
MAX_TURN = 1_000_000_000
MAX_TOKENS = 1_000_000_000
