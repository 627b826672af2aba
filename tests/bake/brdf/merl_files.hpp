#pragma once

// No measured table is at hand, so these are made from BRDFs that are known.

#include <string>

#include "brdf/merl_table.hpp"
#include "core/bytes.hpp"

namespace libprobe::test {

/// `brdf(wo, wi)` is read in the middle of each bin. Where a direction is below the surface, nothing was measured.
template <class Brdf>
std::string merl_file(const Brdf& brdf) {
    using bake::MerlTable, bake::Vector3;
    std::vector<double> planes(3 * MerlTable::entries, -1);
    std::vector<Vector3> differences;
    for (std::size_t difference = 0; difference < MerlTable::difference_bins; ++difference) {
        for (std::size_t turn = 0; turn < MerlTable::turn_bins; ++turn) {
            const float down = (difference + 0.5f) * pi / 180, round = (turn + 0.5f) * pi / 180;
            differences.emplace_back(std::sin(down) * std::cos(round), std::sin(down) * std::sin(round),
                                     std::cos(down));
        }
    }
    for (std::size_t half = 0, i = 0; half < MerlTable::half_bins; ++half) {
        const Eigen::Matrix3f lean =
            Eigen::AngleAxisf(std::pow((half + 0.5f) / 90, 2.0f) * pi / 2, Vector3::UnitY()).matrix();
        for (const Vector3& d : differences) {
            const Vector3 wi = lean * d, wo = lean * Vector3(-d.x(), -d.y(), d.z());
            if (wi.z() > 0 && wo.z() > 0) {
                const bake::Color stored = brdf(wo, wi) * 1500 / bake::Color(1, 1.15f, 1.66f);
                for (int c = 0; c < 3; ++c) planes[c * MerlTable::entries + i] = stored[c];
            }
            ++i;
        }
    }
    ByteWriter out;
    out.write(std::array<std::int32_t, 3>{90, 90, 180});
    out.write_array(planes);
    return {reinterpret_cast<const char*>(out.bytes().data()), out.bytes().size()};
}

}  // namespace libprobe::test
