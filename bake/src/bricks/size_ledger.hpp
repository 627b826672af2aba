#pragma once

#include <set>

#include "bricks/brick_guard.hpp"

namespace libprobe::bake {

/// An upper bound on the bytes of a volume's bricks in the file, kept up as they are added. It follows
/// core/brick_chunks.cpp, and is a byte or two too high for each guarded probe.
class SizeLedger {
public:
    SizeLedger(std::int32_t region_level, std::uint64_t budget, bool has_band2)
        : region_level_(region_level), light_bytes_(has_band2 ? 8 : 4), budget_(budget) {}

    /// Before `brick` joins `store`. Returns false, and books nothing, if it does not fit.
    [[nodiscard]] bool book(const BrickKey& brick, const BrickStore& store, const BrickGuard& guard);
    [[nodiscard]] std::uint64_t budget() const { return budget_; }

private:
    using Reaches = std::set<std::array<std::uint32_t, 4>>;
    struct Account {
        Reaches reaches;
        std::uint32_t bricks = 0;
    };

    std::int32_t region_level_;
    std::uint64_t light_bytes_;  ///< Of a probe.
    std::uint64_t budget_, spent_ = 0;
    KeyMap<Account> regions_;
};

}  // namespace libprobe::bake
