#pragma once

// An engine draws the instances of a mesh together only if they have the same lightmap coordinates. But walls cut each
// instance in other places. A cut that an instance does not need costs it a gutter and does no other harm, so instances
// share the cuts of all of them, for as long as those gutters stay few.

#include "atlas/pieces.hpp"

namespace libprobe::bake {

/// Objects, and the pieces that serve each of them. The labels' `object` is the first.
struct SharedPieces {
    std::vector<std::uint32_t> objects;
    std::vector<Piece> pieces;
};

/// `chosen` is from choose_pieces(), and `cut` from cut_pieces() with the same `reach`. Each object is in one result.
[[nodiscard]] std::vector<SharedPieces> share_pieces(const Space& space, const Objects& objects,
                                                     std::span<const Piece> chosen, std::span<const Piece> cut,
                                                     float reach, Scheduler& scheduler);

}  // namespace libprobe::bake
