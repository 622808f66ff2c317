# shellcheck shell=bash
# The portable toolchain: conda-forge's compiler and libraries, for glibc 2.28. Nothing here needs root.
# cmake/portable/Toolchain.cmake knows the folders that this makes.

toolchain=${tools:?}/toolchain-1 # Raise the number with any change below.

conda_platform() {
  case $1 in
    x86_64) echo linux-64 ;;
    aarch64) echo linux-aarch64 ;;
    *) die "the portable build is for x86_64 and aarch64, not $1" ;;
  esac
}

# unpack_debs ARCHITECTURE PACKAGE...: with lists of its own, so that it changes nothing in the system.
unpack_debs() (
  local apt=$toolchain/$1/apt libraries=$toolchain/$1/libraries architecture=amd64 file
  [[ $1 == x86_64 ]] || architecture=arm64
  local options=(-qq -o "Dir::State::Lists=$apt" -o "Dir::Cache=$apt" -o "APT::Sandbox::User=$(id -un)"
    -o "APT::Architecture=$architecture" -o "APT::Architectures=$architecture" -o Dir::State::Status=/dev/null)
  rm -rf "$apt" && mkdir -p "$apt/partial" && cd "$apt" || exit
  apt-get "${options[@]}" update || echo "dev: some package lists could not be read; trying with the others"
  apt-get "${options[@]}" download "${@:2}" || exit
  for file in ./*.deb; do dpkg-deb --extract "$file" tree; done
  cp -r tree/usr/include "$libraries" && cp -P tree/usr/lib/*-linux-gnu/lib* "$libraries/lib" || exit
  for file in tree/usr/share/doc/*/copyright; do install -D -t "$libraries/licenses/$(basename "${file%/*}")" "$file"; done
  rm -rf "$apt"
)

# need_source REPOSITORY REVISION
need_source() {
  local folder=$toolchain/sources/${1#*/}
  [[ -d $folder ]] || git clone --quiet "https://github.com/$1" "$folder"
  git -C "$folder" checkout --quiet "$2"
}

# keep_licenses ENVIRONMENT: they lie in micromamba's cache, which may be cleaned at any time.
keep_licenses() {
  local record package
  for record in "$1"/conda-meta/*.json; do
    package=$(sed -n 's/.*"extracted_package_dir": "\(.*\)".*/\1/p' "$record")
    [[ -d $package/info/licenses ]] || continue
    mkdir -p "$1/licenses" && cp -r -T "$package/info/licenses" "$1/licenses/$(basename "$record" .json)"
  done
}

# conda-forge lacks protozero and libcsv, and on Arm cmark-gfm. apt's mirror is open on more networks than GitHub is.
add_missing_libraries() {
  local libraries=$toolchain/$1/libraries markdown=()
  [[ -f $libraries/include/cmark-gfm.h ]] || markdown=(libcmark-gfm-dev libcmark-gfm-extensions-dev)
  echo '#include <stdbool.h>' >"$libraries/include/config.h" # cmark-gfm's headers include it, and it is not shipped.
  if command -v apt-get >/dev/null && unpack_debs "$1" libprotozero-dev libcsv-dev libcsv3 "${markdown[@]}"; then
    return
  fi
  need_source mapbox/protozero v1.7.1
  need_source rgamble/libcsv b1d5212831842ee5869d99bc208a21837e4037d5
  [[ ${#markdown[@]} -eq 0 ]] || need_source github/cmark-gfm 0.29.0.gfm.13
  cmake -G Ninja -S "${root:?}/cmake/portable" -B "$toolchain/$1/build" -Wno-deprecated --install-prefix "$libraries"
  cmake --build "$toolchain/$1/build" --target install
}

need_libraries() {
  local libraries=$toolchain/$1/libraries markdown=() sqlite
  [[ -f $libraries/complete ]] && return 0
  # These builds of SQLite do without ICU, which is larger than all the rest.
  case $1 in
    x86_64) markdown=(cmark-gfm) sqlite='libsqlite=3.52.0=h0c1763c_0' ;;
    aarch64) sqlite='libsqlite=3.52.0=h022381a_0' ;;
  esac
  rm -rf "$libraries" "$toolchain/$1/build"
  CONDA_OVERRIDE_GLIBC=2.28 conda_create "$libraries" --platform "$(conda_platform "$1")" libprotobuf=6.33 libgrpc=1.78 re2 \
    fmt=12 zlib libpng libexpat libcurl yaml-cpp=0.8 libstdcxx "$sqlite" "${markdown[@]}"
  keep_licenses "$libraries"
  ln -sf libexpat.so.1 "$libraries/lib/libexpat.so"
  add_missing_libraries "$1" >&2
  touch "$libraries/complete"
}

# use_toolchain ARCHITECTURE: installs it, and has CMake use it.
use_toolchain() {
  local platform
  platform=$(conda_platform "$1")
  need_conda "$toolchain/tools/bin/cmake" cmake=3.31 ninja ccache pkg-config nodejs=22 python=3.12 'patchelf>=0.18'
  need_conda "$toolchain/$1/compiler/bin/$1-conda-linux-gnu-g++" "gxx_$platform=14.3" "sysroot_$platform=2.28"
  # Their headers serve every architecture.
  if [[ ! -d $toolchain/headers/licenses ]]; then
    conda_create "$toolchain/headers" --no-deps {libboost,libboost-devel,libboost-headers}=1.90 eigen=3.4 rapidjson=1.1.0 expat
    keep_licenses "$toolchain/headers"
  fi
  [[ $1 == "$(uname -m)" ]] || use_toolchain "$(uname -m)" # For protoc.
  PATH=$toolchain/tools/bin:$PATH:$toolchain/$1/compiler/$1-conda-linux-gnu/bin # The tests use nm.
  export PATH RUNBOARD_TOOLCHAIN_DIR=$toolchain RUNBOARD_ARCHITECTURE=$1
  export CC=$toolchain/$1/compiler/bin/$1-conda-linux-gnu-gcc
  export CMAKE_TOOLCHAIN_FILE=${root:?}/cmake/portable/Toolchain.cmake
  need_libraries "$1"
}
