# shellcheck shell=bash disable=SC2154
# Sourced after common.sh by the scripts that compare prostrad with other tools.

# Two cannot come from the list: PyRadiomics needs NumPy while it is built, and must not find the
# system's NumPy headers first; collageradiomics pins a Pillow that it does not use.
install_peers() {
  python_environment peers "$root/scripts/peers.txt"
  local python=$root/build/peers/bin/python
  if ! "$python" -c 'import radiomics, collageradiomics' &>/dev/null; then
    CFLAGS=-I$("$python" -c 'import numpy; print(numpy.get_include())') \
      "$python" -m pip install --quiet --disable-pip-version-check --no-cache-dir --no-deps \
      --no-build-isolation pyradiomics==3.0.1 collageradiomics >&2
  fi
}

# Points `python` at the peers' environment.
enter_peers() {
  exclusively "$root/build/peers" install_peers
  python=$root/build/peers/bin/python
}

# Makes build/peers-newer, for peers that need a newer Python than the system may have, and exports
# its interpreter as PROSTRAD_NEWER_PYTHON. A peer that cannot be installed is named and left out.
add_newer_peers() {
  local folder=$root/build/peers-newer list=$root/scripts/peers_newer.txt packages
  if ! cmp -s "$list" "$folder/installed.txt"; then
    say "Installing $list into $folder"
    if ! micromamba create --yes --quiet --prefix "$folder" --override-channels \
      --channel conda-forge python=3.12 pip pytorch-cpu >&2; then
      say "micromamba made no environment, so these peers are left out"
      return
    fi
    grep -v '^#' "$list" | while read -r -a packages; do
      "$folder/bin/python" -m pip install --quiet --disable-pip-version-check "${packages[@]}" >&2 ||
        say "${packages[*]} did not install"
    done
    cp "$list" "$folder/installed.txt"
  fi
  export PROSTRAD_NEWER_PYTHON=$folder/bin/python
}
