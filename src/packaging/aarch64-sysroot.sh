#!/usr/bin/env bash
# Unpacks Debian's arm64 libraries into build/aarch64-sysroot, for aarch64-toolchain.cmake.
# apt keeps its state in there too, so this needs no root and cannot disturb installed packages.
set -euo pipefail
cd "$(dirname "$0")/../.."
source samples/packages.sh

sysroot=$PWD/build/aarch64-sysroot
libraries=()
for package in "${BUILD_PACKAGES[@]}"; do
    [[ $package != *-dev ]] || libraries+=("$package")
done
[[ $(cat "$sysroot/complete" 2>/dev/null) != "${libraries[*]}" ]] || exit 0

rm -rf "$sysroot"
mkdir -p "$sysroot"/{apt/{lists,archives}/partial,var/lib/dpkg/info}
touch "$sysroot/apt/status"
apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64
    -o Dir::State="$sysroot/apt" -o Dir::State::status="$sysroot/apt/status"
    -o Dir::Cache="$sysroot/apt" -o APT::Sandbox::User="$(id -un)")
"${apt[@]}" update
"${apt[@]}" install -y --download-only --no-install-recommends "${libraries[@]}"

# The lists tell the tarball whose licence a library is under, as dpkg's own do.
for archive in "$sysroot"/apt/archives/*.deb; do
    dpkg-deb --vextract "$archive" "$sysroot" | sed 's/^\.//' \
        >"$sysroot/var/lib/dpkg/info/$(dpkg-deb --field "$archive" Package).list"
done
rm -r "$sysroot/apt"

# An absolute link would lead out of the sysroot.
find "$sysroot" -type l -lname '/*' -print0 | while IFS= read -rd '' link; do
    ln -sfnr "$sysroot$(readlink "$link")" "$link"
done
echo "${libraries[*]}" >"$sysroot/complete"
