import os
import signal

os.environ.setdefault("MPLBACKEND", "Agg")
# A shell starts a background job with Ctrl-C ignored, and the tests of stopping would then wait for ever.
signal.signal(signal.SIGINT, signal.default_int_handler)
