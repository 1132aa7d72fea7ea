"""`python -m prostrad` becomes the native command that the wheel carries."""

import os
import signal
import sys
from pathlib import Path

if __name__ == "__main__":
    # Python ignores this signal, and the command would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    command = Path(__file__).parent / "bin" / "prostrad"
    # Only where /proc is not mounted does the loader need to be told the command's folder.
    os.environ["LD_ORIGIN_PATH"] = str(command.parent)
    os.execv(command, [str(command), *sys.argv[1:]])
