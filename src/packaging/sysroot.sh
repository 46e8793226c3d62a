#!/usr/bin/env bash
# Prepares build/release/ARCH/sysroot: glibc 2.17 from conda-forge, and in debian/ the headers, static
# libraries and licences of Debian's packages. Nothing is installed. Usage: sysroot.sh x86_64|aarch64
set -euo pipefail
cd "$(dirname "$0")/../.."
source samples/packages.sh

arch=$1
declare -A debian_name=([x86_64]=amd64 [aarch64]=arm64) conda_name=([x86_64]=64 [aarch64]=aarch64)
declare -A oldest_kernel=([x86_64]=3.10.0 [aarch64]=4.18.0)
work=$PWD/build/release/$arch/download
sysroot=$PWD/build/release/$arch/sysroot
ours=$sysroot/debian
compiler=$arch-linux-gnu-gcc
newer_calls=$PWD/src/packaging/newer_glibc.c
recipe=$(cat src/packaging/sysroot.sh samples/packages.sh "$newer_calls" | cksum)
[[ $(cat "$sysroot/complete" 2>/dev/null) != "$recipe" ]] || exit 0

fetch_glibc() {
    "${MAMBA_EXE:-micromamba}" create --quiet --yes --prefix "$work/conda" --no-deps \
        --override-channels --channel conda-forge "sysroot_linux-${conda_name[$arch]}=2.17" \
        "kernel-headers_linux-${conda_name[$arch]}=${oldest_kernel[$arch]}" >/dev/null
    mv "$work/conda/$arch-conda-linux-gnu/sysroot" "$sysroot"
    # A cross compiler would look in its own, newer glibc first.
    flags=(--sysroot="$sysroot" -nostdinc -isystem "$("$compiler" -print-file-name=include)"
        -isystem "$sysroot/usr/include" -B"$sysroot/usr/lib64" -L"$sysroot/usr/lib64"
        -Xlinker -rpath-link="$sysroot/lib64")
    echo "${flags[*]}" >"$sysroot/flags"
}

# apt keeps its state in the folder of downloads, so that this needs no root.
apt_here() {
    apt-get -qq -o APT::Architecture="${debian_name[$arch]}" -o APT::Architectures="${debian_name[$arch]}" \
        -o Dir::State="$work/apt" -o Dir::State::status=/dev/null -o Dir::Cache="$work/apt" \
        -o Dir::Etc::SourceParts="$work/apt/sources" -o Dir::Etc::SourceList=/dev/null \
        -o APT::Sandbox::User="$(id -un)" "$@" >/dev/null
}

fetch_debian() {
    local package notice packages=()
    mkdir -p "$work"/apt/{{lists,archives}/partial,sources} "$ours"/{include,lib,licences}
    # shellcheck disable=SC2016
    apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' |
        sed -n "/ $(. /etc/os-release && echo "$VERSION_CODENAME")\(-[a-z]*\)\? main$/{p;s/-src//p}" |
        sort -u >"$work/apt/sources/debian.list"
    for package in "${BUILD_PACKAGES[@]}"; do
        [[ $package != *-dev || $package == libc6-dev ]] || packages+=("$package")
    done
    apt_here update
    # The last two hold the licences of their -dev packages.
    apt_here download "${packages[@]}" libnettle8 libbz2-1.0
    apt_here source cjson libxlsxwriter bzip2 libisal
    for package in ./*.deb; do
        dpkg-deb --extract "$package" unpacked
    done
    cp -r unpacked/usr/include/. "$ours/include"
    cp unpacked/usr/lib/*/*.a "$ours/lib"
    rm "$ours"/lib/lib{hogweed,bz2}.a
    find unpacked/usr/share/doc -name copyright -type f | while read -r notice; do
        cp "$notice" "$ours/licences/$(basename "${notice%/copyright}" -dev).copyright"
    done
}

build_library() {
    local name=$1
    shift
    mkdir "$name"
    (cd "$name" && "$compiler" "${flags[@]}" -isystem "$ours/include" -O2 -fPIC -w -c "$@")
    "$arch-linux-gnu-ar" rcs "$ours/lib/lib$name.a" "$name"/*.o
}

# Its own makefile knows which routines each CPU has. Those for aarch64 do not say that they need no
# executable stack.
build_isal() {
    local assembler=()
    [[ $arch == x86_64 ]] ||
        assembler=(arch=aarch64 AS="$compiler ${flags[*]} -D__ASSEMBLY__ -Wa,--noexecstack")
    make -C "$work"/libisal-*/ -f Makefile.unx -j"$(nproc)" lib units="crc igzip" have_threads=n \
        host_cpu="$arch" "${assembler[@]}" CC="$compiler ${flags[*]} -fPIC -w" \
        AR="$arch-linux-gnu-ar" lib_name="$ours/lib/libisal.a" >/dev/null
}

rm -rf "build/release/$arch"
mkdir -p "$work"
cd "$work"
fetch_glibc
fetch_debian
# Debian has no static build of these that a shared library can take.
build_library bz2 "$work"/bzip2-*/{blocksort,huffman,crctable,randtable,compress,decompress,bzlib}.c
build_library cjson -DENABLE_LOCALES "$work"/cjson-*/cJSON.c
xlsx=$(echo "$work"/libxlsxwriter-*/)
build_library xlsxwriter -DNOCRYPT -DNOUNCRYPT -DUSE_NO_MD5 -I"$xlsx/include" "$xlsx"/src/*.c \
    "$xlsx"/third_party/{minizip/{ioapi,zip},tmpfileplus/tmpfileplus}.c
build_isal
build_library newer_glibc "$newer_calls"
rm -rf "$work"
echo "$recipe" >"$sysroot/complete"
