# shellcheck shell=bash
# Installing from Debian or Ubuntu, for deploy/quickstart and .ci/run.

say() { echo "${0##*/}: $*" >&2; }

is_installed() { [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null) == installed* ]]; }

# Fails, and says why, unless apt has every one of the packages. An old release lacks some.
check_available() {
    local package absent=()
    for package; do apt-cache show "$package" &>/dev/null || absent+=("$package"); done
    ((${#absent[@]})) || return 0
    say "apt does not have: ${absent[*]}"
    say "if its sources can be reached, this release is too old. atmosd needs Debian 12 or later, or an Ubuntu with" \
        "libwebsockets 4.1 or later"
    return 1
}

# Installs those of the packages that are missing, and says so first.
install_missing() {
    local package missing=() as_root=()
    if ! command -v apt-get >/dev/null; then
        say "this is not Debian or Ubuntu, so nothing is installed for you; needed: $*"
        return 0
    fi
    for package; do is_installed "$package" || missing+=("$package"); done
    ((${#missing[@]})) || return 0

    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            say "packages are missing, and there is no sudo. As root, run: apt-get install ${missing[*]}"
            return 1
        fi
        as_root=(sudo)
    fi
    say "installing${as_root:+ with sudo}: ${missing[*]}"
    local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=300)
    # One unreachable source fails the update, though the others may have all that is needed.
    "${apt[@]}" update >&2 || true
    check_available "${missing[@]}" || return 1
    "${apt[@]}" install --yes --no-install-recommends --no-remove "${missing[@]}" >&2
}

# Debian's npm conflicts with other builds of Node, so it is installed only where there is no npm at all.
install_npm() { command -v npm >/dev/null || install_missing npm ca-certificates; }
