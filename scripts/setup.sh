# shellcheck shell=bash
# Installs what ./dev needs, and only what is missing: Debian's packages, and from conda-forge what Debian lacks.

tools=${XDG_CACHE_HOME:-$HOME/.cache}/runboard-dev
ruff=$tools/ruff/bin/ruff
tensorboard=$tools/tensorboard/bin/tensorboard

die() {
  echo "dev: $*" >&2
  exit 1
}

need_packages() {
  # Elsewhere the user installs the equivalents, and CMake names whatever is missing.
  command -v dpkg-query >/dev/null || return 0
  local package missing=() sudo=()
  for package in "$@"; do
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  [[ ${#missing[@]} -gt 0 ]] || return 0
  if [[ $(id -u) != 0 ]]; then
    command -v sudo >/dev/null || die "there is no sudo; as root, run: apt-get install ${missing[*]}"
    sudo=(sudo)
  fi
  echo "dev: installing ${missing[*]}" >&2
  "${sudo[@]}" apt-get update -qq >&2 || echo "dev: some package lists could not be updated; trying with the others" >&2
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# need_conda PROGRAM PACKAGE...: makes the environment that PROGRAM is in.
need_conda() {
  local program=$1
  shift
  [[ -x $program ]] && return 0
  command -v micromamba >/dev/null || die "$1 comes from conda-forge; install micromamba, then try again"
  echo "dev: installing $*" >&2
  micromamba create --yes --quiet --prefix "${program%/bin/*}" --override-channels --channel conda-forge "$@" >&2
}

need_build_tools() {
  # Node.js from another source brings its own npm, which clashes with Debian's.
  local node=()
  command -v npm >/dev/null || node=(nodejs npm ca-certificates)
  need_packages g++ cmake ninja-build ccache pkg-config "${node[@]}" \
    libboost1.81-dev libboost-test1.81-dev libprotobuf-dev protobuf-compiler libprotozero-dev rapidjson-dev \
    libfmt-dev libre2-dev zlib1g-dev libcmark-gfm-dev libcmark-gfm-extensions-dev libgrpc++-dev libpng-dev libeigen3-dev \
    libcurl4-openssl-dev libexpat1-dev libsqlite3-dev libcsv-dev libyaml-cpp-dev
}

need_package_tools() {
  need_packages dpkg-dev
}

need_test_tools() {
  need_package_tools
  need_packages chromium fonts-dejavu-core python3
}

need_sanitizers() {
  need_packages clang-19 libclang-rt-19-dev llvm-19
}

need_lint_tools() {
  need_packages clang-format-19 clang-tidy-19 shellcheck mypy git
  need_conda "$ruff" ruff=0.14
}

need_tensorboard() {
  need_packages python3
  need_conda "$tensorboard" tensorboard=2.20 python=3.12 'setuptools<81'
}

need_torch_profiler() {
  need_packages python3
  need_conda "$tools/torch-profiler/bin/tensorboard" torch-tb-profiler tensorboard=2.20 python=3.12 'setuptools<81'
}

need_tensorflow1() {
  need_packages python3
  need_conda "$tools/tensorflow1/bin/python" tensorflow=1.14 tensorboard=1.14 python=3.7 \
    'protobuf<3.21' 'numpy<1.20' 'werkzeug<2' 'markdown<3.4'
}

need_seaweedfs() {
  need_packages curl
  need_conda "$tools/seaweedfs/bin/weed" seaweedfs
}

need_trainers() {
  need_packages python3 iproute2
  need_conda "$tools/trainers/bin/python" python=3.12 pytorch-cpu transformers accelerate lightning stable-baselines3 \
    wandb mlflow tensorboard pillow 'setuptools<81'
}

need_pandas() {
  need_packages python3
  need_conda "$tools/pandas/bin/python" python=3.12 pandas
}

need_frameworks() {
  need_trainers
  need_tensorflow1
  need_conda "$tools/tensorflow2/bin/python" tensorflow-cpu=2.19.1 keras=3.15 python=3.12
  need_conda "$tools/jax/bin/python" jax 'jaxlib=*=*cpu*' python=3.12
}
