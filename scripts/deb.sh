#!/usr/bin/env bash
# Makes a .deb from a build on Debian's libraries. Usage: deb.sh BUILD_DIR OUTPUT_DIR
set -euo pipefail
umask 022

mkdir -p "$2"
version=$("$1/bin/runboard" --version)
architecture=$(dpkg --print-architecture)
deb=$(realpath "$2")/runboard_${version}_$architecture.deb
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

tree=$stage/debian/runboard
cmake --install "$1" --strip --prefix "$tree/usr" >/dev/null
mapfile -t binaries < <(find "$tree" -type f \( -name '*.so' -o -path '*/bin/*' \))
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
 runboard reads the logs of training jobs in place and shows them in a
 browser. Each dashboard is a plugin; the SDK for writing one is included.
TEXT
dpkg-deb --root-owner-group --build "$tree" "$deb" >/dev/null
echo "$deb"
