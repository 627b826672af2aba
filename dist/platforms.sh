# How libprobe and its libraries are built for each platform of the downloads. Sourced by make and check.
# shellcheck shell=bash disable=SC2034

root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
work=$root/build/dist-work
output=$root/build/dist
tools=$work/tools
version=$(sed -n 's/^#define LIBPROBE_VERSION_\(MAJOR\|MINOR\|PATCH\) //p' "$root/libprobe/include/libprobe/version.h" | paste -sd.)

glibc=2.28
read -ra python_versions <<< "${LIBPROBE_PYTHONS:-3.11 3.12 3.13 3.14}"
declare -A toolchains=([linux]=x86_64-manylinux [windows]=x86_64-w64-mingw32)
declare -A wheel_tags=([linux]=manylinux_${glibc/./_}_x86_64 [windows]=win_amd64)
declare -A strips=([linux]=x86_64-conda-linux-gnu-strip [windows]=x86_64-w64-mingw32-strip)

export WINEPREFIX=$work/wine WINEDEBUG=-all
export WINEDLLOVERRIDES=winedbg.exe=d  # So that a crash ends, and does not wait in a dialog.
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}

# shellcheck source=cmake/packages.sh
source "$root/cmake/packages.sh"

# from_conda FOLDER OPTION_OR_PACKAGE...: unless the folder has just these already.
from_conda() {
    [[ $(cat "$1/requested" 2> /dev/null) != "${*:2}" ]] || return 0
    command -v micromamba > /dev/null || { echo "Install micromamba, which gets compilers from conda-forge." >&2; return 1; }
    rm -rf "$1"
    micromamba create -qy -p "$1" -c conda-forge --override-channels "${@:2}" >&2
    echo "${*:2}" > "$1/requested"
}

get_tools() {
    install_missing "${dist_packages[@]}" "${shader_packages[@]}"
    from_conda "$tools" gxx_impl_linux-64=12.4.0 "sysroot_linux-64=$glibc" python=3.12.14 pip libgomp=16.2.0 \
        libegl-devel=1.7.0 libgl-devel=1.7.0 xorg-libx11=1.8.12 xorg-libxcursor=1.2.3 xorg-libxi=1.8.2 xorg-libxinerama=1.1.5 \
        xorg-libxrandr=1.5.4 xorg-xorgproto=2024.1
    "$tools/bin/python" -m pip install --quiet --root-user-action=ignore -r "$root/dist/requirements.txt"
    PATH=$PATH:$tools/bin
}

# get_python PLATFORM VERSION: prints its folder.
get_python() {
    local -A subdirs=([linux]=linux-64 [windows]=win-64)
    from_conda "$work/$1/python$2" --platform "${subdirs[$1]}" "python=$2"
    echo "$work/$1/python$2"
}

exports_of() {
    x86_64-w64-mingw32-objdump -p "$1" | sed -n '/Name Pointer\] Table/,/^$/p' | awk '/^\t\[/ { print $NF }' | sort
}

# The Debian archive that this machine uses, unless LIBPROBE_DEBIAN_MIRROR names another.
debian_mirror() {
    # shellcheck disable=SC2016
    local mirror=${LIBPROBE_DEBIAN_MIRROR:-$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)}
    [[ -n $mirror ]] || { echo "Set LIBPROBE_DEBIAN_MIRROR to the address of a Debian archive." >&2; return 1; }
    echo "${mirror%/}"
}

# unpack_debian RELEASE ARCHITECTURE FOLDER PACKAGE...: the files of the packages and of all that they need. None is run.
unpack_debian() {
    local mirror
    mirror=$(debian_mirror)
    mkdir -p "$(dirname "$3")"
    mmdebstrap --quiet --variant=extract --architectures="$2" --include="${*:4}" "$1" "$3" "$mirror"
}

build_libraries() {
    local mirror
    mirror=$(debian_mirror)
    cmake -G Ninja -S "$root/dist/libraries" -B "$work/$1/libraries" --no-warn-unused-cli \
        --toolchain "$root/cmake/toolchains/${toolchains[$1]}.cmake" -DCMAKE_INSTALL_PREFIX="$work/$1/prefix" \
        -DPOOL="$mirror/pool/main" -DDOWNLOADS="$work/downloads"
    cmake --build "$work/$1/libraries"
}

# As the release preset, with nothing but those libraries to find. The tests are there for check to build.
configure_project() {
    local prefix=$work/$1/prefix
    cmake -S "$root" -B "$work/$1/build" --preset release --toolchain "$root/cmake/toolchains/${toolchains[$1]}.cmake" \
        -DLIBPROBE_MPI=OFF -DCMAKE_INSTALL_LIBDIR=lib -DCMAKE_PREFIX_PATH="$prefix" \
        -DCMAKE_FIND_ROOT_PATH="$prefix;$work/$1" -DCMAKE_SKIP_INSTALL_RPATH=ON
}
