#include "gather/grouping.hpp"

#include <numeric>

#include "math/linear_algebra.hpp"

namespace libprobe::bake {

std::vector<std::uint32_t> group_nearby(std::span<const Vec3> positions, std::size_t size) {
    std::vector<std::uint32_t> order(positions.size());
    std::iota(order.begin(), order.end(), 0);
    for (std::vector<std::span<std::uint32_t>> parts{order}; !parts.empty();) {
        const std::span<std::uint32_t> part = parts.back();
        parts.pop_back();
        if (part.size() <= size) continue;
        Bounds box;
        for (const std::uint32_t i : part) box.extend(to_eigen(positions[i]));
        int axis = 0;
        box.sizes().maxCoeff(&axis);
        const std::size_t half = (part.size() + size - 1) / size / 2 * size;
        std::ranges::nth_element(part, part.begin() + static_cast<std::ptrdiff_t>(half), {}, [&](std::uint32_t i) {
            return std::tuple(positions[i][axis], positions[i][(axis + 1) % 3], i);
        });
        parts.insert(parts.end(), {part.first(half), part.subspan(half)});
    }
    return order;
}

}  // namespace libprobe::bake
