#include <meshoptimizer.h>

#include "gltf/compression.hpp"
#include "io/fail.hpp"

namespace libprobe::bake::gltf {
namespace {

enum class MeshoptMode { attributes, triangles, indices };
enum class MeshoptFilter { none, octahedral, quaternion, exponential };

/// The decoders only assert these.
bool layout_is_valid(MeshoptMode mode, MeshoptFilter filter, std::size_t count, std::size_t stride) {
    if (mode != MeshoptMode::attributes) {
        return (stride == 2 || stride == 4) && filter == MeshoptFilter::none &&
               (mode == MeshoptMode::indices || count % 3 == 0);
    }
    if (filter == MeshoptFilter::octahedral) return stride == 4 || stride == 8;
    if (filter == MeshoptFilter::quaternion) return stride == 8;
    return stride > 0 && stride <= 256 && stride % 4 == 0;
}

}  // namespace

FileBytes decompress_meshopt(Document& document, const JsonField& extension) {
    const auto offset = extension.find("byteOffset"), filter_name = extension.find("filter");
    const ByteView source = slice(document.buffer(extension.at("buffer").index_into(document.json(), "buffers")),
                                  offset ? offset->whole() : 0, extension.at("byteLength").whole(), extension.path());
    const std::size_t count = extension.at("count").whole(), stride = extension.at("byteStride").whole();
    const auto mode = static_cast<MeshoptMode>(extension.at("mode").choice({"ATTRIBUTES", "TRIANGLES", "INDICES"}));
    const auto filter = static_cast<MeshoptFilter>(
        filter_name ? filter_name->choice({"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL"}) : 0);

    // At best, the densest codec spends 2 bits on a byte of each of 256 vertices.
    constexpr std::size_t best_ratio = 1024;
    if (count == 0 || !layout_is_valid(mode, filter, count, stride) ||
        count * stride > std::min<std::uint64_t>(source.size() * best_ratio, limits::file_bytes)) {
        fail("{}: {} bytes cannot hold a count of {} with a byteStride of {} in this mode and filter", extension.path(),
             source.size(), count, stride);
    }

    FileBytes bytes(count * stride);
    void* const out = bytes.data();
    const int status = mode == MeshoptMode::attributes
                           ? meshopt_decodeVertexBuffer(out, count, stride, source.data(), source.size())
                       : mode == MeshoptMode::triangles
                           ? meshopt_decodeIndexBuffer(out, count, stride, source.data(), source.size())
                           : meshopt_decodeIndexSequence(out, count, stride, source.data(), source.size());
    if (status == -1) {
        fail(
            "{} is damaged, or uses a newer meshopt codec than this system's meshoptimizer reads. Export with "
            "EXT_meshopt_compression (gltfpack -cc), or without compression.",
            extension.path());
    }
    if (status != 0) fail("{} is damaged. Export the file again.", extension.path());

    if (filter == MeshoptFilter::octahedral) meshopt_decodeFilterOct(out, count, stride);
    if (filter == MeshoptFilter::quaternion) meshopt_decodeFilterQuat(out, count, stride);
    if (filter == MeshoptFilter::exponential) meshopt_decodeFilterExp(out, count, stride);
    return bytes;
}

}  // namespace libprobe::bake::gltf
