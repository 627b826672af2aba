# The Debian and Ubuntu packages that libprobe needs, for ./run and .ci/run to source.
# shellcheck shell=bash disable=SC2034

build_packages=(
    g++ cmake ninja-build pkg-config
    catch2 libtbb-dev                                                                 # tests
    libxxhash-dev libxsimd-dev                                                        # runtime
    libeigen3-dev libembree-dev libfmt-dev libcli11-dev nlohmann-json3-dev            # baker
    libtinygltf-dev libdraco-dev libmeshoptimizer-dev libstb-dev libwebp-dev libopenexr-dev libzstd-dev
    libglfw3-dev libepoxy-dev libimgui-dev                                            # viewer
    libopenmpi-dev openmpi-bin                                                        # farm
)
opengl_packages=(libgl1 libegl1 libgl1-mesa-dri)
test_packages=(xvfb xauth xdotool python3 glslang-tools)
wasm_packages=(clang-22 lld-22 libc++-22-dev-wasm32 libclang-rt-22-dev-wasm32 wasi-libc libsimde-dev)
shader_packages=(glslang-tools spirv-cross)
csharp_packages=(mono-mcs mono-runtime)
python_packages=(pybind11-dev python3-dev python3-numpy python3-pytest)
portability_packages=(dpkg-dev file git g++-aarch64-linux-gnu qemu-user g++-mingw-w64-x86-64-posix wine wine64)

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
