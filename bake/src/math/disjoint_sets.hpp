#pragma once

#include <cstdint>
#include <numeric>
#include <vector>

namespace libprobe::bake {

/// The numbers from 0 up, each in a set of its own at first. A set is known by one of its members, its root.
class DisjointSets {
public:
    explicit DisjointSets(std::size_t count) : parents_(count) { std::iota(parents_.begin(), parents_.end(), 0); }

    std::uint32_t root(std::uint32_t member) {
        while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
        return member;
    }

    /// The whole keeps the root of `kept`.
    void join(std::uint32_t kept, std::uint32_t other) { parents_[root(other)] = root(kept); }

private:
    std::vector<std::uint32_t> parents_;
};

}  // namespace libprobe::bake
