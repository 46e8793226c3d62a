# shellcheck shell=bash
# Sourced by the scripts that build: installs the Debian or Ubuntu packages that are missing.

BUILD_PACKAGES=(gcc libc6-dev make cmake pkgconf libcjson-dev libsqlite3-dev zlib1g-dev
    libxlsxwriter-dev libyajl-dev libutf8proc-dev libcsv-dev libdeflate-dev libisal-dev
    libarchive-dev liblzma-dev libzstd-dev libbz2-dev nettle-dev)

is_installed() {
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null) == installed ]]
}

need_packages() {
    local package missing=() as_root=()
    if ! command -v apt-get >/dev/null; then
        echo "No apt-get here; this needs the equivalents of: $*" >&2
        return
    fi
    for package in "$@"; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo)
    echo "Installing ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

need_build_packages() {
    need_packages "${BUILD_PACKAGES[@]}" "$@"
}
