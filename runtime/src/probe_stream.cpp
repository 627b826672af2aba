#include "libprobe/runtime/probe_stream.hpp"

#include "core/file_format.hpp"
#include "libprobe/vector_math.hpp"
#include "load_options.hpp"
#include "published.hpp"

namespace libprobe::runtime {

class ProbeStream::State {
public:
    State(ChunkFile source, const LoadOptions& options) : source_(std::move(source)), options_(options) {}

    std::optional<LoadError> open() {
        const auto places = source_.places();
        if (!places) return places.error();
        LevelReader reader(parts_for(options_));
        for (const ChunkPlace& place : *places) {
            if (auto failure = take_chunk(place, reader)) return failure;
        }
        directories_ = reader.directories();
        auto level = reader.finish();
        if (!level) return level.error();
        snapshot.set(std::make_shared<BakedLevel>(std::move(*level)));
        return std::nullopt;
    }

    Result<StreamStatus> update(const StreamRequest& request) {
        StreamStatus status;
        const std::vector<Region*> wanted = choose(request);
        for (Region& region : regions_) {
            if (!region.is_wanted && region.loaded) region.loaded.reset(), ++status.dropped;
        }
        if (status.dropped > 0) publish();  // At once, so that their memory can go before more is taken.
        std::optional<LoadError> failure;
        for (Region* region : wanted) {
            if (!region->loaded && status.loaded == request.max_loads) {
                ++status.pending;
            } else if (!region->loaded) {
                auto loaded = load(*region);
                if (loaded) region->loaded = std::move(*loaded), ++status.loaded;
                if (!loaded && !failure) failure = loaded.error();
            }
            if (region->loaded) ++status.resident_regions, status.resident_bytes += region->loaded->resident_bytes();
        }
        if (status.loaded > 0) publish();
        if (failure) return file.empty() ? *failure : in_file(file, *failure);
        return status;
    }

    Published snapshot;
    std::filesystem::path file;  ///< For messages. Empty with a caller's own reader.

private:
    struct Region {
        LevelReader::RegionId id;
        ChunkPlace place;
        std::vector<ChunkPlace> additions;  ///< Its light groups and occlusion.
        std::shared_ptr<const BrickRegion> loaded;
        bool is_wanted = false;
    };

    std::optional<LoadError> take_chunk(const ChunkPlace& place, LevelReader& reader) {
        if (is_in_region_ && adds_to_probes(place.type)) {
            regions_.back().additions.push_back(place);
            return std::nullopt;
        }
        is_in_region_ = place.type == region_chunk;
        if (!is_in_region_) return reader.add(source_, place);
        const auto id = reader.skip_region();
        if (!id) return id.error();
        regions_.push_back({*id, place});
        return std::nullopt;
    }

    /// The nearest first.
    std::vector<Region*> choose(const StreamRequest& request) {
        std::vector<std::pair<float, Region*>> near;
        for (Region& region : regions_) {
            const RegionTable& table = *directories_[region.id.volume].table;
            const Box box = table.lattice.grid(table.keys[region.id.region]).bounds;
            Vec3 away;
            for (int axis = 0; axis < 3; ++axis)
                away[axis] = request.position[axis] - std::clamp(request.position[axis], box.min[axis], box.max[axis]);
            // One that is loaded seems nearer, or a player on a border would load and drop the same ones in turn.
            const float distance = length(away);
            const float lead = region.loaded ? (box.max.x - box.min.x) / 4 : 0;
            region.is_wanted = false;
            if (distance - lead <= request.radius) near.emplace_back(std::max(distance - lead, distance / 2), &region);
        }
        std::sort(near.begin(), near.end());
        std::vector<Region*> wanted;
        std::size_t room = request.max_bytes;
        for (const auto& [distance, region] : near) {
            const std::size_t bytes = directories_[region->id.volume].resident_bytes[region->id.region];
            if (bytes > room) break;
            room -= bytes;
            region->is_wanted = true;
            wanted.push_back(region);
        }
        return wanted;
    }

    Result<std::shared_ptr<const BrickRegion>> load(const Region& region) const {
        std::vector<std::byte> bytes;
        const auto chunk = source_.chunk(region.place, bytes);
        if (!chunk) return chunk.error();
        ByteReader in(chunk->payload);
        auto loaded = read_region(in, directories_[region.id.volume], region.id.region, options_.leak_guard);
        if (!loaded) return corrupt_file("a region of bricks is malformed");
        for (const ChunkPlace& place : region.additions) {
            const auto addition = source_.chunk(place, bytes);
            if (!addition) return addition.error();
            if (const auto failure = add_to_region(*addition, snapshot.get()->groups.get(), *loaded)) return *failure;
        }
        return std::shared_ptr<const BrickRegion>(std::move(loaded));
    }

    void publish() {
        const auto level = std::make_shared<BakedLevel>(*snapshot.get());
        std::vector<std::vector<std::shared_ptr<const BrickRegion>>> loaded(level->volumes.size());
        for (const Region& region : regions_) loaded[region.id.volume].push_back(region.loaded);
        for (std::size_t i = 0; i < loaded.size(); ++i) {
            const Volume& old = *level->volumes[i];
            if (!old.bricks || old.bricks->regions == loaded[i]) continue;
            const auto volume = std::make_shared<Volume>(old);
            volume->bricks = std::make_shared<Bricks>(old.bricks->table, std::move(loaded[i]));
            level->volumes[i] = volume;
        }
        snapshot.set(level);
    }

    ChunkFile source_;
    LoadOptions options_;
    std::vector<BrickDirectory> directories_;
    std::vector<Region> regions_;
    bool is_in_region_ = false;  ///< While the file is opened: whether the last chunk was of a region.
};

Result<ProbeStream> ProbeStream::open(ReadBytes read, std::uint64_t size, const LoadOptions& options) {
    auto state = std::make_unique<State>(ChunkFile{std::move(read), size}, options);
    if (const auto failure = state->open()) return *failure;
    return ProbeStream(std::move(state));
}

Result<ProbeStream> ProbeStream::open(const std::filesystem::path& file, const LoadOptions& options) {
    const auto source = ChunkFile::open(file);
    auto opened = source ? open(source->read, source->size, options) : source.error();
    if (!opened) return in_file(file, opened.error());
    opened->state_->file = file;
    return opened;
}

ProbeStream::ProbeStream(std::unique_ptr<State> state) : state_(std::move(state)) {}
ProbeStream::ProbeStream(ProbeStream&& other) noexcept = default;
ProbeStream& ProbeStream::operator=(ProbeStream&& other) noexcept = default;
ProbeStream::~ProbeStream() = default;

Result<StreamStatus> ProbeStream::update(const StreamRequest& request) {
    return state_->update(request);
}

ProbeSet ProbeStream::probes() const {
    return ProbeSet(state_->snapshot.get());
}

}  // namespace libprobe::runtime
