# shellcheck shell=bash
# Builds and runs the outside project in consumer/. Sourced by the checks beside it.

here=$(realpath "$(dirname "${BASH_SOURCE[0]}")")

# With these, a configuration fails if it looks for any of the baker's dependencies.
without_baker=(--no-warn-unused-cli)
for package in CLI11 draco Eigen3 embree fmt meshoptimizer nlohmann_json OpenEXR OpenMP PkgConfig TinyGLTF; do
    without_baker+=("-DCMAKE_DISABLE_FIND_PACKAGE_$package=ON")
done

# quietly COMMAND...: shows the output only if the command fails.
quietly() {
    local output
    output=$("$@" 2>&1) || { printf '%s\nfailed: %s\n' "$output" "$*" >&2; return 1; }
}

# build_project SOURCE FOLDER CMAKE_OPTION...
build_project() {
    quietly cmake -S "$1" -B "$2" -G Ninja "${@:3}"
    quietly cmake --build "$2"
}

# bake_floor PROBE_BAKE OUTPUT
bake_floor() {
    quietly "$1" "$here/floor.gltf" -c "$here/floor.json" -o "$2"
}

# check_runtime FOLDER PROBES CMAKE_OPTION...
check_runtime() {
    build_project "$here/consumer" "$1" "${without_baker[@]}" "${@:3}"
    "$1/game" "$2"
    "$1/binding" "$2"
}

# check_baker FOLDER CMAKE_OPTION...: leaves FOLDER/floor.probes.
check_baker() {
    build_project "$here/consumer" "$1" -DWITH_BAKER=ON "${@:2}"
    "$1/editor" "$here/floor.gltf" "$here/floor.json" "$1/floor.probes"
    "$1/game" "$1/floor.probes"
    "$1/plug-in" "$here/floor.gltf"
}
