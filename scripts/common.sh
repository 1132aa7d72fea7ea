# shellcheck shell=bash
# Sourced by every script: finds the checkout, installs what is missing, and builds.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
conda_prefix=$root/.conda
PATH=$PATH:/usr/sbin # For debootstrap, and the daemons of Slurm.
python=python3 # `require` makes it the one that has the modules.

# Each need is: its group, how to look for it, its name, its apt package, its conda-forge package.
needs=(
  "build   program cc           build-essential c-compiler"
  "build   program c++          build-essential cxx-compiler"
  "build   program cmake        cmake           cmake"
  "build   program ninja        ninja-build     ninja"
  "build   program pkg-config   pkgconf         pkg-config"
  "build   library libdeflate   libdeflate-dev  libdeflate"
  "build   library libpng       libpng-dev      libpng"
  "build   library zlib         zlib1g-dev      zlib" # libpng's pkg-config file asks for it.
  "build   library yaml-0.1     libyaml-dev     yaml"
  "build   library jansson      libjansson-dev  jansson"
  "build   library libzip       libzip-dev      libzip"
  "build   library libcrypto    libssl-dev      openssl"
  "build   library expat        libexpat1-dev   expat"
  "build   library qhull_r      libqhull-dev    qhull"
  "build   header  dcmtk/config/osconfig.h libdcmtk-dev dcmtk" # Its .pc asks for too much.
  "build   package ITK          libinsighttoolkit5-dev libitk-devel"
  "test    library cmocka       libcmocka-dev   cmocka"
  "test    module  pytest       python3-pytest  pytest"
  "test    module  numpy        python3-numpy   numpy"
  "test    module  nibabel      python3-nibabel nibabel"
  "test    module  pydicom      python3-pydicom pydicom"
  "test    program dcmcjpeg     dcmtk           dcmtk"
  "test    program dcm2niix     dcm2niix        dcm2niix"
  "test    module  openpyxl     python3-openpyxl openpyxl"
  "fuzz    program clang++      clang           clangxx"
  "fuzz    runtime fuzzer       libclang-rt-dev compiler-rt"
  "fuzz    program llvm-symbolizer llvm         llvm-tools"
  "venv    module  ensurepip    python3-venv    python"
  "venv    include Python.h     python3-dev     python" # PyRadiomics is built from source.
  "browser program chromium     chromium        -" # conda-forge has none.
  "slurm   program slurmctld    slurmctld       -"
  "slurm   program slurmd       slurmd          -"
  "slurm   program sbatch       slurm-client    -"
  "slurm   program munged       munge           -"
  "package program debootstrap  debootstrap     -"
  "package program git          git             -"
  "package program groff        groff-base      -"
  "package program fish         fish            -"
  "package program zsh          zsh             -"
  "ci      program ccache       ccache          ccache"
  "lint    program clang-format clang-format    clang-format"
  "lint    program clang-tidy   clang-tidy      clang-tools"
  "lint    program shellcheck   shellcheck      shellcheck"
)

say() {
  printf '== %s\n' "$*" >&2
}

fail() {
  printf '%s: %s\n' "$0" "$*" >&2
  exit 1
}

# Made absolute now, because the scripts change folder.
if [[ -n ${PROSTRAD_DATA:-} ]]; then
  [[ -d $PROSTRAD_DATA ]] || fail "PROSTRAD_DATA is '$PROSTRAD_DATA', which is not a folder"
  PROSTRAD_DATA=$(realpath "$PROSTRAD_DATA")
  export PROSTRAD_DATA
fi

require_data() {
  [[ -n ${PROSTRAD_DATA:-} ]] || fail "this needs real data. Set PROSTRAD_DATA to its folder"
}

# Once the checkout has its own environment, everything comes from it: its compilers and the
# system's libraries do not mix.
uses_conda() {
  [[ -d $conda_prefix/conda-meta || -n ${PROSTRAD_CONDA:-} ]]
}

enter_conda() {
  export PATH=$conda_prefix/bin:$PATH CC=$conda_prefix/bin/cc CXX=$conda_prefix/bin/c++
  export CMAKE_PREFIX_PATH=$conda_prefix PKG_CONFIG_LIBDIR=$conda_prefix/lib/pkgconfig
  export PKG_CONFIG_PATH=$conda_prefix/share/pkgconfig
  python=$conda_prefix/bin/python3
}

is_present() {
  local kind=$1 name=$2 folder=
  if uses_conda; then
    folder=$conda_prefix/bin/
  fi
  case $kind in
  program) command -v "$folder$name" ;;
  library) "${folder}pkg-config" --exists "$name" ;;
  header) "${folder}c++" -E -x c++ - <<<"#include <$name>" ;;
  package) compgen -G "${folder:-/usr/bin/}../lib/cmake/$name-*" ||
    { ! uses_conda && compgen -G "/usr/*/*/cmake/$name-*"; } ;;
  include) [[ -f $("$python" -c 'import sysconfig as s; print(s.get_path("include"))')/$name ]] ;;
  module) "$python" -c "import $name" ;;
  runtime) "${folder}clang++" -fsanitize="$name" -x c++ - -o /dev/null \
    <<<'extern "C" int LLVMFuzzerTestOneInput() { return 0; }' ;;
  esac &>/dev/null
}

# Lists the missing packages of some groups in `for_apt` and `for_conda`.
find_missing() {
  local need group kind name apt_package conda_package
  for_apt=() for_conda=()
  for need in "${needs[@]}"; do
    read -r group kind name apt_package conda_package <<<"$need"
    if [[ " $* " == *" $group "* ]] && ! is_present "$kind" "$name"; then
      [[ " ${for_apt[*]} " == *" $apt_package "* ]] || for_apt+=("$apt_package")
      for_conda+=("$conda_package")
    fi
  done
}

all_present() {
  find_missing "$@"
  ((${#for_apt[@]} == 0))
}

# Asks for a password only at a terminal, and only of someone whom sudo is likely to accept.
may_use_apt() {
  command -v apt-get >/dev/null || return 1
  ((EUID == 0)) || sudo -n true 2>/dev/null ||
    { [[ -t 0 && " $(id -Gn) " =~ \ (sudo|admin|wheel)\  ]] && sudo -v; }
}

install_with_apt() {
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  say "Installing with apt: ${for_apt[*]}"
  # One unreachable source fails the update, yet the others may well have the packages.
  "${apt[@]}" update >&2 || true
  "${apt[@]}" install -y --no-install-recommends "${for_apt[@]}" >&2
}

install_with_conda() {
  local manager action=create
  manager=$(type -P micromamba || type -P mamba || type -P conda) ||
    fail "some packages are missing, and there is no conda to install them with. Put micromamba" \
      "on PATH (it is one file and needs no root: see 'Micromamba Installation' in Mamba's" \
      "manual), or have an administrator run: apt-get install ${for_apt[*]}"
  if [[ -d $conda_prefix/conda-meta ]]; then
    action=install
  fi
  PROSTRAD_CONDA=1
  enter_conda
  find_missing "$@"
  say "Installing from conda-forge into $conda_prefix: ${for_conda[*]}"
  "$manager" "$action" --yes --quiet --prefix "$conda_prefix" --override-channels \
    --channel conda-forge "${for_conda[@]}" >&2
}

# require GROUP...: installs what is missing from these groups of needs.
require() {
  if uses_conda; then
    enter_conda
  elif all_present "$@"; then
    return 0
  elif [[ ${for_apt[*]} == *python3-* ]]; then
    python=/usr/bin/python3 # apt's modules are for this one, whichever is first on PATH.
  fi
  if all_present "$@"; then
    return 0
  elif ! uses_conda && may_use_apt; then
    install_with_apt
  else
    install_with_conda "$@"
  fi
  hash -r
  all_present "$@" || fail "these were installed but cannot be found: ${for_apt[*]}." \
    "Leave any active conda environment, or set PROSTRAD_CONDA=1 to use one in the checkout"
}

# configure FOLDER [CMAKE_OPTION...]. Options are reset each time, so that warnings stay errors
# only while PROSTRAD_WERROR is set.
configure() {
  local folder=$root/$1 toolchain
  shift
  # CMake remembers the compiler and the checkout's place, and cannot follow when they change.
  toolchain="$root ${CC:-} ${CXX:-}"
  if [[ ! -f $folder/toolchain.txt || $(<"$folder/toolchain.txt") != "$toolchain" ]]; then
    rm -rf "$folder/CMakeCache.txt" "$folder/CMakeFiles"
  fi
  cmake -S "$root" -B "$folder" -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=Release \
    -DPROSTRAD_WERROR="${PROSTRAD_WERROR:-OFF}" -DPROSTRAD_SANITIZE= -DPROSTRAD_TESTS=OFF \
    -DPROSTRAD_BENCH=OFF -DPROSTRAD_PYTHON=OFF "$@" >&2
  echo "$toolchain" >"$folder/toolchain.txt"
}

configure_and_compile() {
  configure "$@"
  cmake --build "$root/$1" >&2
}

# exclusively FOLDER COMMAND...: scripts that run side by side take turns to change a folder.
exclusively() {
  mkdir -p "$1"
  (
    flock 9
    "${@:2}"
  ) 9<"$1"
}

# build FOLDER [CMAKE_OPTION...]: also points PROSTRAD_COMMAND at the command.
build() {
  say "Building in $root/$1"
  exclusively "$root/$1" configure_and_compile "$@"
  export PROSTRAD_COMMAND=$root/$1/bin/prostrad
}

# run_tests FOLDER [PYTEST_OPTION...]: the unit tests, those of the command, and the fuzz seeds.
run_tests() {
  ctest --test-dir "$root/$1" --output-on-failure --no-tests=error --parallel "$(nproc)"
  "$python" -m pytest "$root/tests/command" "$root/tests/fuzz" "${@:2}"
}

# python_environment FOLDER REQUIREMENTS: a throwaway environment under build/.
python_environment() {
  local folder=$root/build/$1
  if ! cmp -s "$2" "$folder/installed.txt" || [[ ! -x $folder/bin/python ]]; then
    say "Installing $2 into $folder"
    "$python" -m venv --clear "$folder"
    "$folder/bin/python" -m pip install --quiet --disable-pip-version-check -r "$2" >&2
    cp "$2" "$folder/installed.txt"
  fi
}
