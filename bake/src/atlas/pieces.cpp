#include "atlas/pieces.hpp"

#include "atlas/exposure.hpp"
#include "atlas/grading.hpp"
#include "atlas/walls.hpp"

namespace libprobe::bake {
namespace {

/// Not a single texel, since a sample of points may miss what little of it shows.
constexpr float hidden_coarseness = 4;

/// Runs `replace(piece, new_pieces)` on each, as a stage.
template <class Replace>
std::vector<Piece> rework(const Objects& objects, std::span<const Piece> pieces, Scheduler& scheduler,
                          const Replace& replace) {
    constexpr double texels_per_task = 2048;
    std::vector<std::size_t> starts;
    double texels = infinity;
    for (std::size_t i = 0; i < pieces.size(); ++i) {
        if (texels > texels_per_task) starts.push_back(i), texels = 0;
        texels += texels_with_gutters(objects, pieces.subspan(i, 1));
    }
    starts.push_back(pieces.size());

    std::vector<std::vector<std::byte>> results;
    scheduler.run(list_stage(unwrap_stage, results, starts.size() - 1, [&](std::size_t task) {
        std::vector<Piece> made;
        for (std::size_t i = starts[task]; i < starts[task + 1]; ++i) replace(pieces[i], made);
        ByteWriter out;
        for (const Piece& piece : made) out.write(piece.label), piece.cut.write(out);
        return out.take();
    }));
    std::vector<Piece> all;
    for (const std::vector<std::byte>& result : results) {
        for (ByteReader in(result); in.remaining() > 0;) all.push_back({in.read<Piece::Label>(), Chart::read(in)});
    }
    return all;
}

}  // namespace

std::vector<Piece> choose_pieces(const Space& space, const Objects& objects, bool may_grade, Scheduler& scheduler) {
    std::vector<Piece> fronts;
    for (std::uint32_t object = 0; object < objects.all.size(); ++object) {
        for (std::uint32_t part = 0; const std::uint32_t unwrapped : objects.all[object].unwrapped) {
            for (std::uint32_t chart = 0; chart < objects.unwrapped[unwrapped].size(); ++chart)
                fronts.push_back({{object, part, chart}});
            ++part;
        }
    }
    const std::vector<bool> is_structure = find_structure(space.geometry.scene(), objects);
    return rework(objects, fronts, scheduler, [&](const Piece& front, std::vector<Piece>& made) {
        const Object& object = objects.all[front.label.object];
        const std::uint32_t instance = object.instances[front.label.part];
        const Chart& chart = front.chart(objects);
        const bool is_graded = may_grade && !space.geometry.scene().instances[instance].texel_size &&
                               chart.bounds().sizes().maxCoeff() >= least_graded_extent;
        const std::uint32_t sides = space.geometry.material(instance).double_sided ? 2 : 1;
        for (Piece::Label label = front.label; label.is_back < sides; ++label.is_back) {
            const Side side(space.geometry, instance, label.is_back != 0);
            bool is_seen = is_exposed(space, side, chart, object.texel_size);
            if (label.is_back != 0 && !is_seen) continue;
            // The back of a wall round a sealed room is kept, or it would show the light of the front.
            if (label.is_back != 0) is_seen = is_reached_by_light(space, side, chart, object.texel_size);
            const float least = is_seen ? 1 : hidden_coarseness;
            std::vector<GradedChart> parts = is_graded
                                                 ? grade_chart(space, is_structure, side, chart, object.texel_size)
                                                 : std::vector<GradedChart>(1);
            for (GradedChart& part : parts) {
                label.coarseness = std::max(least, part.coarseness);
                made.push_back({label, parts.size() > 1 ? std::move(part.chart) : Chart()});
            }
        }
    });
}

void cut_piece(const Space& space, const Objects& objects, const Piece& piece, float reach, std::vector<Piece>& made) {
    const auto& [object, part, chart, is_back, coarseness] = piece.label;
    Chart coarse = piece.chart(objects);
    coarse.transform([&](const Vector2& point) -> Vector2 { return point / piece.label.coarseness; });
    std::vector<Chart> parts =
        cut_along_walls(space, Side(space.geometry, objects.all[object].instances[part], is_back != 0), coarse, reach);
    if (parts.empty()) made.push_back(piece);
    for (Chart& cut : parts) {
        cut.transform([&](const Vector2& point) -> Vector2 { return point * piece.label.coarseness; });
        made.push_back({piece.label, std::move(cut)});
    }
}

std::vector<Piece> cut_pieces(const Space& space, const Objects& objects, std::span<const Piece> pieces, float reach,
                              Scheduler& scheduler) {
    return rework(objects, pieces, scheduler,
                  [&](const Piece& piece, std::vector<Piece>& made) { cut_piece(space, objects, piece, reach, made); });
}

double texels_with_gutters(const Objects& objects, std::span<const Piece> pieces) {
    double texels = 0;
    for (const Piece& piece : pieces) texels += texels_with_gutter(piece.chart(objects), piece.label.coarseness);
    return texels;
}

}  // namespace libprobe::bake
