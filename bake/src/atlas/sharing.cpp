#include "atlas/sharing.hpp"

#include <map>

namespace libprobe::bake {
namespace {

/// Sharing may take this many times the texels that the objects would have apart. A texel has 4 bytes, and a vertex 40.
constexpr double most_texel_growth = 1.25;
/// These bound the rays: an object tries to join only the latest few groups, of those in its task.
constexpr std::size_t most_tried_groups = 3, objects_per_task = 64;

/// One side of an unwrapped chart: the part, the chart, and whether it is the back.
using ChartSide = std::array<std::uint32_t, 3>;

bool has_cuts(std::span<const Piece> pieces) {
    return std::ranges::any_of(pieces, [](const Piece& piece) { return !piece.cut.polygons.empty(); });
}

struct PieceGroup {
    std::vector<std::uint32_t> objects;
    std::map<ChartSide, std::vector<Piece>> sides;
    double texels_apart = 0;
};

class PieceSharing {
public:
    PieceSharing(const Space& space, const Objects& objects, float reach)
        : space_(space), objects_(objects), reach_(reach) {}

    /// `own` are the pieces of one object.
    [[nodiscard]] PieceGroup alone(std::span<const Piece> own) const {
        PieceGroup group{{own[0].label.object}, {}, texels_with_gutters(objects_, own)};
        for (const Piece& piece : own)
            group.sides[{piece.label.part, piece.label.chart, piece.label.is_back}].push_back(piece);
        return group;
    }

    /// Takes in an object, but for its cuts of those sides that the group has cut already. It needs no rays.
    static void add_uncut(const PieceGroup& single, PieceGroup& group) {
        group.objects.push_back(single.objects[0]);
        group.texels_apart += single.texels_apart;
        for (const auto& [side, own] : single.sides) {
            std::vector<Piece>& shared = group.sides[side];
            const float coarseness = shared.empty() ? own[0].label.coarseness
                                                    : std::min(own[0].label.coarseness, shared[0].label.coarseness);
            if (!has_cuts(shared)) shared = own;
            for (Piece& piece : shared) piece.label.coarseness = coarseness;
        }
    }

    /// False if that would take too many texels, and then `group` is as it was.
    bool try_to_join(const PieceGroup& single, PieceGroup& group) const {
        PieceGroup joined = group;
        add_uncut(single, joined);
        if (!is_worth_sharing(joined)) return false;
        for (const auto& [side, own] : single.sides) {
            if (!has_cuts(own) || !group.sides.contains(side) || !has_cuts(group.sides[side])) continue;
            std::vector<Piece> finer;
            for (Piece piece : joined.sides[side]) {
                piece.label.object = single.objects[0];
                cut_piece(space_, objects_, piece, reach_, finer);
            }
            joined.sides[side] = std::move(finer);
        }
        if (!is_worth_sharing(joined)) return false;
        group = std::move(joined);
        return true;
    }

private:
    [[nodiscard]] bool is_worth_sharing(const PieceGroup& group) const {
        double texels = 0;
        for (const auto& [side, pieces] : group.sides) texels += texels_with_gutters(objects_, pieces);
        return texels * static_cast<double>(group.objects.size()) <= most_texel_growth * group.texels_apart;
    }

    const Space& space_;
    const Objects& objects_;
    float reach_;
};

/// Objects of one mesh and scale, each as its pieces.
struct Family {
    std::vector<std::span<const Piece>> uncut, cut;
};

Bytes share_family(const PieceSharing& sharing, const Family& family) {
    // Those that no wall cuts always share.
    std::vector<PieceGroup> groups(family.uncut.empty() ? 0 : 1);
    for (const std::span<const Piece> own : family.uncut) PieceSharing::add_uncut(sharing.alone(own), groups[0]);
    for (const std::span<const Piece> own : family.cut) {
        PieceGroup single = sharing.alone(own);
        const std::span tried = std::span(groups).last(std::min(most_tried_groups, groups.size()));
        if (std::ranges::none_of(tried, [&](PieceGroup& group) { return sharing.try_to_join(single, group); }))
            groups.push_back(std::move(single));
    }

    ByteWriter out;
    for (const PieceGroup& group : groups) {
        std::size_t pieces = 0;
        for (const auto& [side, some] : group.sides) pieces += some.size();
        out.write(std::array{group.objects.size(), pieces});
        out.write_array(group.objects);
        for (const auto& [side, some] : group.sides) {
            for (const Piece& piece : some) out.write(piece.label), piece.cut.write(out);
        }
    }
    return out.take();
}

}  // namespace

std::vector<SharedPieces> share_pieces(const Space& space, const Objects& objects, std::span<const Piece> chosen,
                                       std::span<const Piece> cut, float reach, Scheduler& scheduler) {
    // A vast ground has larger texels away from what stands on it, which suit no other.
    std::vector<bool> is_graded(objects.all.size());
    for (const Piece& piece : chosen)
        is_graded[piece.label.object] = is_graded[piece.label.object] || !piece.cut.polygons.empty();
    std::map<std::vector<std::uint32_t>, std::size_t> instances;
    for (const Object& object : objects.all) ++instances[object.unwrapped];

    std::vector<SharedPieces> all;
    std::vector<Family> families;
    std::map<std::vector<std::uint32_t>, std::pair<std::size_t, std::size_t>> first_and_last;
    while (!cut.empty()) {
        const std::uint32_t object = cut[0].label.object;
        const std::span own(
            cut.begin(), std::ranges::find_if(cut, [&](const Piece& piece) { return piece.label.object != object; }));
        cut = cut.subspan(own.size());
        const std::vector<std::uint32_t>& mesh = objects.all[object].unwrapped;
        if (is_graded[object] || instances[mesh] == 1) {
            all.push_back({{object}, {own.begin(), own.end()}});
            continue;
        }
        const auto [known, is_new] = first_and_last.try_emplace(mesh, families.size(), families.size());
        auto& [first, last] = known->second;
        if (is_new || (has_cuts(own) && families[last].cut.size() == objects_per_task))
            last = families.size(), families.emplace_back();
        (has_cuts(own) ? families[last].cut : families[first].uncut).push_back(own);
    }

    const PieceSharing sharing(space, objects, reach);
    std::vector<Bytes> results;
    scheduler.run(list_stage(unwrap_stage, results, families.size(),
                             [&](std::size_t i) { return share_family(sharing, families[i]); }));
    for (const Bytes& result : results) {
        for (ByteReader in(result); in.remaining() > 0;) {
            const auto [sharers, pieces] = in.read<std::array<std::size_t, 2>>();
            SharedPieces& shared = all.emplace_back(SharedPieces{in.read_array<std::uint32_t>(sharers)});
            while (shared.pieces.size() < pieces) {
                shared.pieces.push_back({in.read<Piece::Label>(), Chart::read(in)});
                shared.pieces.back().label.object = shared.objects[0];
            }
        }
    }
    return all;
}

}  // namespace libprobe::bake
