# The Debian and Ubuntu packages that libprobe needs, for ./run and .ci/run to source.
# shellcheck shell=bash disable=SC2034

baker_packages=(
    catch2 libtbb-dev                                                                 # tests
    libxxhash-dev libxsimd-dev                                                        # runtime
    libeigen3-dev libembree-dev libfmt-dev libcli11-dev nlohmann-json3-dev            # baker
    libtinygltf-dev libdraco-dev libmeshoptimizer-dev libstb-dev libwebp-dev libopenexr-dev libzstd-dev
    libfccp-dev                                                                       # points files
)
build_packages=(
    g++ cmake ninja-build pkg-config "${baker_packages[@]}"
    libglfw3-dev libepoxy-dev libimgui-dev                                            # viewer
    libopenmpi-dev openmpi-bin                                                        # farm
)
opengl_packages=(libgl1 libegl1 libgl1-mesa-dri)
test_packages=(xvfb xauth xdotool python3 glslang-tools)
wasm_packages=(clang-22 lld-22 libc++-22-dev-wasm32 libclang-rt-22-dev-wasm32 wasi-libc libsimde-dev)
shader_packages=(glslang-tools spirv-cross)
csharp_packages=(mono-mcs mono-runtime)
python_packages=(pybind11-dev python3-dev python3-numpy python3-pytest)
blender_packages=(libgl1 libsm6 libxfixes3 libxi6 libxkbcommon0 libxrender1 libxxf86vm1)
windows_packages=(g++-mingw-w64-x86-64-posix)
dist_packages=(cmake ninja-build pkg-config python3 llvm "${windows_packages[@]}" wine wine64)
portability_packages=(ca-certificates dpkg-dev file git)

install_missing() {
    if ! command -v dpkg-query > /dev/null; then
        echo "This is not Debian or Ubuntu. Make sure that you have the equivalents of: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        [[ $(dpkg-query --show --showformat='${db:Status-Status} ' "$package" 2> /dev/null) =~ (^| )installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    echo "Installing: ${missing[*]}" >&2
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update --quiet=2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install --quiet=2 --no-install-recommends "${missing[@]}"
}

# use_recent_node FOLDER: Playwright needs Node.js 20, and Debian 12 has 18. Failing the system's, this installs
# conda-forge's in FOLDER, and puts it on the PATH.
use_recent_node() {
    local folder offered
    folder=$(realpath -m "$1")
    has_recent_node && return
    if [[ ! -x $folder/bin/npm ]] && ! command -v micromamba > /dev/null; then
        offered=$(apt-cache show --no-all-versions nodejs 2> /dev/null | sed -n 's/^Version: \([0-9]*\).*/\1/p') || true
        ((${offered:-0} < 20)) || install_missing nodejs npm
        has_recent_node && return
        echo "Install Node.js 20 or later with npm, or micromamba, which gets them from conda-forge." >&2
        return 1
    fi
    [[ -x $folder/bin/npm ]] || micromamba create -qy -p "$folder" -c conda-forge --override-channels 'nodejs>=20.16'
    PATH=$folder/bin:$PATH
}

has_recent_node() { command -v npm > /dev/null && node -e 'process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)'; }
