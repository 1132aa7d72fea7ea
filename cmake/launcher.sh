#!/bin/sh
# The `prostrad` that a wheel puts on PATH. Starting Python would take as long as a small job does,
# so it goes straight to the native command, unless it cannot tell which one is its own.
folder=$(readlink -f -- "$0")
folder=${folder%/*}
found=0
for command in "$folder"/../lib/python3*/*-packages/prostrad/bin/prostrad \
  "$folder"/../prostrad/bin/prostrad; do
  if [ -x "$command" ]; then
    found=$((found + 1)) native=$command
  fi
done
if [ "$found" = 1 ]; then
  # Only where /proc is not mounted does the loader need to be told the command's folder.
  LD_ORIGIN_PATH=${native%/*} exec "$native" "$@"
fi
PATH=$folder:$PATH exec python3 -P -m prostrad "$@"
