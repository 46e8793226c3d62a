#!/usr/bin/env bash
# Builds the tarball, .deb, .rpm and wheel, for glibc 2.17 and later, into build/packages.
# Usage: release.sh [x86_64|aarch64]...   (default: both). Needs Debian 12, and micromamba.
set -euo pipefail
cd "$(dirname "$0")/../.."
source samples/packages.sh
(($#)) || set -- x86_64 aarch64
need_packages gcc make cmake nasm dpkg-dev file rpm python3-wheel qemu-user-static
command -v "${MAMBA_EXE:-micromamba}" >/dev/null || {
    echo "micromamba is needed, to fetch glibc 2.17 from conda-forge" >&2
    exit 1
}

for arch in "$@"; do
    [[ $arch == "$(uname -m)" ]] || need_packages "gcc-${arch/_/-}-linux-gnu"
    src/packaging/sysroot.sh "$arch"
    export MSPROF_PARSE_RELEASE_ARCH=$arch
    folder=build/release/$arch/build
    cmake -S . -B "$folder" -DMSPROF_PARSE_WERROR=ON \
        -DCMAKE_TOOLCHAIN_FILE="$PWD/src/packaging/toolchain.cmake" -DCMAKE_INSTALL_LIBDIR=lib >/dev/null
    cmake --build "$folder" --parallel "$(nproc)" >/dev/null
    cpack --config "$folder/CPackConfig.cmake" -B build/packages >/dev/null
done
rm -rf build/packages/{_CPack_Packages,*.json}
ls -1 build/packages/*
