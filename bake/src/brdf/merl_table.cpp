#include "brdf/merl_table.hpp"

#include "core/bytes.hpp"
#include "io/fail.hpp"

namespace libprobe::bake {

MerlTable::MerlTable(ByteView file) {
    ByteReader in(std::as_bytes(file));
    if (in.read<std::array<std::uint32_t, 3>>() != std::array<std::uint32_t, 3>{half_bins, difference_bins, turn_bins})
        fail(
            "this is not a MERL table, which starts with the sizes 90, 90 and 180. Give a \".binary\" file of that "
            "set.");
    if (file.size() != file_bytes)
        fail("it has {} bytes, but a MERL table has {}. Copy it again.", file.size(), file_bytes);
    values_.resize(entries);
    // A mirror as sharp as the table can hold has under a millionth of this.
    constexpr double most = 1e15;
    for (const auto& [channel, scale] : {std::pair(&Rgb::r, 1.0), {&Rgb::g, 1.15}, {&Rgb::b, 1.66}}) {
        for (Rgb& value : values_) {
            const double stored = in.read<double>() * scale / 1500;
            if (!(stored < most))
                fail("entry {} is {}, which no surface reflects. The table is damaged.", &value - values_.data(),
                     stored);
            value.*channel = static_cast<float>(std::max(0.0, stored));  // A negative one was not measured.
        }
    }
}

std::size_t MerlTable::half_bin(const Vector3& half) {
    const float angle = std::atan2(half.head<2>().norm(), half.z());
    return std::min(half_bins - 1, static_cast<std::size_t>(half_bins * std::sqrt(angle * (2 / pi))));
}

Color MerlTable::at(const Vector3& wo, const Vector3& wi) const {
    const Vector3 half = (wo + wi).normalized();
    // The axes about the half vector: away from the normal, and level.
    const float lean = half.head<2>().norm();
    const Vector3 level = lean > 0 ? Vector3(-half.y() / lean, half.x() / lean, 0) : Vector3::UnitY();
    const Vector2 across(wi.dot(level.cross(half)), wi.dot(level));
    const auto degrees = [](float radians, std::size_t bins) {
        return std::min(bins - 1, static_cast<std::size_t>(radians * (180 / pi)));
    };
    // By reciprocity, half a turn changes nothing.
    const float turn = std::atan2(across.y(), across.x());
    const std::size_t difference = degrees(std::atan2(across.norm(), wi.dot(half)), difference_bins);
    return to_eigen(values_[(half_bin(half) * difference_bins + difference) * turn_bins +
                            degrees(turn < 0 ? turn + pi : turn, turn_bins)]);
}

}  // namespace libprobe::bake
