# shellcheck shell=bash disable=SC2154
# Sourced after common.sh by the scripts that compare prostrad with other tools.

# Installs them, and points `python` at their environment. Two cannot come from the list: PyRadiomics
# needs NumPy while it is built, and must not find the system's NumPy headers first; collageradiomics
# pins a Pillow that it does not use.
enter_peers() {
  python_environment peers "$root/scripts/peers.txt"
  python=$root/build/peers/bin/python
  if ! "$python" -c 'import radiomics, collageradiomics' &>/dev/null; then
    CFLAGS=-I$("$python" -c 'import numpy; print(numpy.get_include())') \
      "$python" -m pip install --quiet --disable-pip-version-check --no-cache-dir --no-deps \
      --no-build-isolation pyradiomics==3.0.1 collageradiomics >&2
  fi
}
