#!/usr/bin/env bash
# Makes a .deb and a portable .tar.gz from a build. Usage: package.sh BUILD_DIR OUTPUT_DIR
set -euo pipefail
umask 022

build=$1
mkdir -p "$2"
output=$(realpath "$2")
version=$("$build/bin/runboard" --version)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

# install_into PREFIX: also sets `binaries`.
install_into() {
  cmake --install "$build" --strip --prefix "$1" >/dev/null
  mapfile -t binaries < <(find "$1" -type f \( -name '*.so' -o -path '*/bin/*' \))
}

make_deb() {
  local tree=$stage/debian/runboard architecture depends
  architecture=$(dpkg --print-architecture)
  install_into "$tree/usr"
  mkdir "$tree/DEBIAN"
  touch "$stage/debian/control"
  depends=$(cd "$stage" && dpkg-shlibdeps -O --warnings=0 --ignore-missing-info "${binaries[@]}" \
    2> >(grep -v "name and version from library name" >&2))
  cat >"$tree/DEBIAN/control" <<TEXT
Package: runboard
Version: $version
Architecture: $architecture
Maintainer: The runboard project
Section: science
Priority: optional
Installed-Size: $(du -sk "$tree/usr" | cut -f1)
Depends: ${depends#shlibs:Depends=}
Recommends: libcurl4, ca-certificates
Suggests: cmake, g++
Description: viewer for training logs that keeps every point
 runboard reads TensorBoard's log directories in place and shows them in a
 browser. Each dashboard is a plugin; the SDK for writing one is included.
TEXT
  dpkg-deb --root-owner-group --build "$tree" "$output/runboard_${version}_$architecture.deb" >/dev/null
  echo "$output/runboard_${version}_$architecture.deb"
}

make_archive() {
  local name tree library owner
  name=runboard-$version-linux-$(uname -m)
  tree=$stage/$name
  install_into "$tree"
  # The C and C++ runtimes stay the system's: a plugin that is built there may need a newer one than ours.
  ldd "${binaries[@]}" | awk '$2 == "=>" && $1 !~ /^lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+|runboard_proto)\.so/ { print $3 }' |
    sort -u | while read -r library; do
    install -m 644 "$library" "$tree/lib/runboard/"
    owner=$(dpkg-query --search "*/$(basename "$(realpath "$library")")" | head -n 1 | cut -d: -f1)
    cp "/usr/share/doc/$owner/copyright" "$tree/share/doc/runboard/licenses/$owner"
  done
  tar --create --gzip --owner=0 --group=0 --numeric-owner --file "$output/$name.tar.gz" --directory "$stage" "$name"
  echo "$output/$name.tar.gz"
}

make_deb
make_archive
