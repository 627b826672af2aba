#include "core/file_format.hpp"
#include "gltf/signature.hpp"
#include "io/fail.hpp"
#include "io/files.hpp"
#include "libprobe/bake/bake.hpp"
#include "libprobe/bake/inspect.hpp"
#include "record/record.hpp"

namespace libprobe::bake {
namespace {

std::string node_in_words(const Scene& scene, std::uint32_t node) {
    for (const Instance& instance : scene.instances) {
        if (instance.origin && instance.origin->node == node && !instance.name.empty())
            return fmt::format("node \"{}\"", instance.name);
    }
    return fmt::format("nodes[{}]", node);
}

/// A node that the bake left out may have changed in any way, and so may one that is new and is left out.
std::optional<LevelChange> compare_nodes(std::span<const std::uint32_t> baked, const Scene& scene) {
    const std::span<const std::uint32_t> given = scene.node_signatures;
    std::optional<LevelChange> change;
    bool has_any_in_common = false;
    for (std::uint32_t node = 0; node < std::max(baked.size(), given.size()); ++node) {
        const std::uint32_t then = node < baked.size() ? baked[node] : gltf::meshless_node;
        const std::uint32_t now = node < given.size() ? given[node] : gltf::meshless_node;
        const bool was_baked = then > gltf::left_out_node, is_there = now > gltf::left_out_node;
        has_any_in_common = has_any_in_common || (was_baked && now == then);
        if (change || now == then || then == gltf::left_out_node || (!was_baked && !is_there)) continue;
        change = {node_in_words(scene, node) + (!was_baked ? " is new"
                                                : is_there ? " has moved or changed"
                                                           : " has lost its mesh, or is left out")};
    }
    if (change) change->is_other_level = !has_any_in_common;
    return change;
}

}  // namespace

BakedFile::BakedFile(std::vector<std::byte> bytes, std::filesystem::path name) : content_(std::make_shared<Content>()) {
    content_->bytes = std::move(bytes), content_->name = std::move(name);
    content_->record = within(label_of(*this), [&] { return read_record(content_->bytes); });
}

BakedFile BakedFile::open(const std::filesystem::path& file) {
    const auto opened = ChunkFile::open(file);
    // The header and the places of the chunks first, so that nothing large is read of a file that is no bake.
    if (const auto places = opened ? opened->places() : opened.error(); !places)
        throw Error(in_file(file, places.error()).message);
    Bytes bytes(opened->size);
    if (!opened->read(0, bytes)) fail("{}: cannot read the file. Check that it is still there.", path_text(file));
    return BakedFile(std::move(bytes), file);
}

std::span<const std::byte> BakedFile::bytes() const {
    return content_->bytes;
}

const std::filesystem::path& BakedFile::name() const {
    return content_->name;
}

const Snapshot& BakedFile::light() const {
    const std::scoped_lock lock(content_->decoding);
    if (!content_->light) {
        auto level = read_probe_file(bytes(), {.lightmaps = true});
        if (!level) fail("{}: {}", label_of(*this), level.error().message);
        content_->light = std::make_shared<BakedLevel>(std::move(*level));
    }
    return content_->light;
}

const std::vector<Warning>& BakedFile::warnings() const {
    return content_->record.warnings;
}

std::optional<LevelChange> BakedFile::compare(const Scene& scene) const {
    const std::vector<std::uint32_t>& baked = content_->record.node_signatures;
    if (!baked.empty() && !scene.node_signatures.empty()) {
        if (auto change = compare_nodes(baked, scene)) return change;
    }
    if (lightmaps_fit(light(), scene)) return std::nullopt;
    return LevelChange{"its vertices, its double-sided materials, its units or the nodes that are left out differ"};
}

std::optional<std::string> BakedFile::changed_setting(const Settings& settings) const {
    const std::optional<LightRecord>& light = content_->record.light;
    return light ? within(label_of(*this), [&] { return light->changed_setting(settings); }) : std::nullopt;
}

void BakedFile::save(const std::filesystem::path& file) const {
    check_is_ours(file);
    bake::save(file, bytes());
}

std::string label_of(const BakedFile& baked) {
    return baked.name().empty() ? "the bake" : path_text(baked.name());
}

void check_is_ours(const std::filesystem::path& file) {
    // By its name it is meant to be a bake, however damaged, and so is a pointer of Git LFS in its place.
    if (std::error_code absent;
        !is_regular_file(file, absent) || is_empty(file, absent) || file.extension() == ".probes")
        return;
    const std::string start = first_bytes(file, file_header_size);
    const auto size = stated_file_size(std::as_bytes(std::span(start)));
    if (start.empty() || (!size && size.error().code == LoadError::Code::not_a_probe_file))
        fail("{} is no baked file, and would be replaced. Give the output another name, or remove it.",
             path_text(file));
}

}  // namespace libprobe::bake
