# shellcheck shell=bash
# Installs what ./dev needs, and only what is missing: on Debian 12 and 13 its packages, and all else from conda-forge.

tools=${XDG_CACHE_HOME:-$HOME/.cache}/runboard-dev
ruff=$tools/ruff/bin/ruff
tensorboard=$tools/tensorboard/bin/tensorboard
frames=$tools/frames/bin/python

die() {
  echo "dev: $*" >&2
  exit 1
}

# shellcheck source=scripts/toolchain.sh
source "${root:?}/scripts/toolchain.sh"

# shellcheck source=/dev/null
release=$(source /etc/os-release 2>/dev/null && echo "${ID:-}-${VERSION_ID:-}") || true
route=conda
[[ $release == debian-1[23] ]] && route=apt
route=${RUNBOARD_ROUTE:-$route}
[[ $route == apt || $route == conda ]] || die "RUNBOARD_ROUTE must be apt or conda, not $route"

need_packages() {
  [[ $route == apt ]] || return 0
  local package missing=() sudo=()
  for package in "$@"; do
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  [[ ${#missing[@]} -gt 0 ]] || return 0
  if [[ $(id -u) != 0 ]]; then
    command -v sudo >/dev/null ||
      die "there is no sudo; set RUNBOARD_ROUTE=conda, which needs no root, or as root run: apt-get install ${missing[*]}"
    sudo=(sudo)
  fi
  echo "dev: installing ${missing[*]}" >&2
  "${sudo[@]}" apt-get update -qq >&2 || echo "dev: some package lists could not be updated; trying with the others" >&2
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# conda_create FOLDER PACKAGE...
conda_create() {
  command -v micromamba >/dev/null ||
    die "this needs micromamba, one file that needs no root; see https://mamba.readthedocs.io, then try again"
  echo "dev: installing ${*:2}" >&2
  micromamba create --yes --quiet --prefix "$1" --override-channels --channel conda-forge "${@:2}" >&2
}

# need_conda PROGRAM PACKAGE...: makes the environment that PROGRAM is in.
need_conda() {
  [[ -x $1 ]] || conda_create "${1%/bin/*}" "${@:2}"
}

need_build_tools() {
  if [[ $route == conda ]]; then
    use_toolchain "$(uname -m)"
    return
  fi
  # Node.js from another source brings its own npm, which clashes with Debian's.
  local node=() boost=1.83
  command -v npm >/dev/null || node=(nodejs npm ca-certificates)
  [[ $release != debian-12 ]] || boost=1.81
  need_packages g++ cmake ninja-build ccache pkgconf "${node[@]}" \
    "libboost$boost-dev" "libboost-test$boost-dev" libprotobuf-dev protobuf-compiler libprotozero-dev rapidjson-dev \
    libfmt-dev libre2-dev zlib1g-dev libcmark-gfm-dev libcmark-gfm-extensions-dev libgrpc++-dev libpng-dev libeigen3-dev \
    libcurl4-openssl-dev libexpat1-dev libsqlite3-dev libcsv-dev libyaml-cpp-dev
}

need_test_tools() {
  need_packages dpkg-dev chromium fonts-dejavu-core python3
}

need_frames() {
  need_conda "$frames" python=3.12 pandas polars pyarrow python-duckdb ipython
}

need_package_trials() {
  need_test_tools
  need_packages qemu-user-static git
  need_conda "$tools/installers/bin/uv" python=3.9 pip uv scikit-build-core
  need_conda "$tools/jupyter/bin/jupyter" python=3.12 pip jupyterlab jupyter-server-proxy
  need_trainers
}

need_sanitizers() {
  need_packages clang-19 libclang-rt-19-dev llvm-19
}

need_lint_tools() {
  [[ $route == apt ]] || die "the linters are Debian's; lint on Debian 12 or 13"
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

need_clickhouse() {
  [[ $route == apt ]] || die "the tests of ClickHouse need Debian's server"
  need_packages clickhouse-server clickhouse-client openssl
}

# Today's ClickHouse, as a library by its makers.
need_chdb() {
  [[ -d $tools/chdb/node_modules/chdb ]] || npm install --silent --prefix "$tools/chdb" chdb@3.4 >&2
}

need_firefox() {
  need_conda "$tools/firefox/bin/geckodriver" firefox geckodriver
}

need_trainers() {
  need_packages python3 iproute2
  need_conda "$tools/trainers/bin/python" python=3.12 pytorch-cpu transformers accelerate lightning stable-baselines3 \
    wandb mlflow tensorboard pillow 'setuptools<81'
}

need_frameworks() {
  need_trainers
  need_tensorflow1
  need_conda "$tools/tensorflow2/bin/python" tensorflow-cpu=2.19.1 keras=3.15 python=3.12
  need_conda "$tools/jax/bin/python" jax 'jaxlib=*=*cpu*' python=3.12
}
