#pragma once

// Fits the charts of each object to where it stands.

#include "atlas/objects.hpp"
#include "space/space.hpp"

namespace libprobe::bake {

/// One side of an unwrapped chart, or a part of that, on one instance.
struct Piece {
    struct Label {
        std::uint32_t object = 0, part = 0;  ///< `part` counts the object's instances.
        std::uint32_t chart = 0;
        std::uint32_t is_back = 0;
        float coarseness = 1;  ///< Its texels are this many times as wide as the object's.
    };

    Label label;
    Chart cut;  ///< Empty if it is the whole chart.

    [[nodiscard]] const Chart& chart(const Objects& objects) const {
        return cut.polygons.empty() ? objects.unwrapped[objects.all[label.object].unwrapped[label.part]][label.chart]
                                    : cut;
    }
};

/// Adds the backs of sheets, and gives larger texels to what is hidden and, if `may_grade`, to what is vast.
/// The pieces are in the order of their labels.
[[nodiscard]] std::vector<Piece> choose_pieces(const Space& space, const Objects& objects, bool may_grade,
                                               Scheduler& scheduler);

/// Cuts them along walls that are thinner than `reach` texels.
[[nodiscard]] std::vector<Piece> cut_pieces(const Space& space, const Objects& objects, std::span<const Piece> pieces,
                                            float reach, Scheduler& scheduler);

/// The same for one, whose parts it adds to `made`.
void cut_piece(const Space& space, const Objects& objects, const Piece& piece, float reach, std::vector<Piece>& made);

[[nodiscard]] double texels_with_gutters(const Objects& objects, std::span<const Piece> pieces);

}  // namespace libprobe::bake
