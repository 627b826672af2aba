#pragma once

// A set that a game holds never changes, and yet a switch must not copy all of the level. So each grid, region and
// cubemap has copies that take turns. One that no set uses any more remembers its weights, and catches up from them.

#include <atomic>
#include <numeric>

#include "core/packed_region.hpp"

namespace libprobe::runtime {

template <class Part>
struct MixedCopy {
    Part part;
    std::vector<Rgb> weights;  ///< Only those that it depends on. Empty while it holds no light.
    std::atomic<bool> is_lent = false;

    explicit MixedCopy(Part blank) : part(std::move(blank)) {}
};

/// The copies of one Volume, BrickRegion or ReflectionProbe.
template <class Part>
class MixedCopies {
public:
    std::shared_ptr<const Part> shown;  ///< In the newest set.

    [[nodiscard]] bool shows(const std::vector<Rgb>& weights) const { return shown && newest_->weights == weights; }

    /// Makes `shown` a copy that no set has, and returns it for mixing. `blank()` gives a new one.
    template <class Blank>
    MixedCopy<Part>& renew(const Blank& blank) {
        const auto is_free = [](const auto& copy) { return !copy->is_lent.load(std::memory_order_acquire); };
        const auto free = std::find_if(copies_.begin(), copies_.end(), is_free);
        newest_ = free != copies_.end() ? *free : copies_.emplace_back(std::make_shared<MixedCopy<Part>>(blank()));
        newest_->is_lent = true;
        std::erase_if(copies_, is_free);
        shown = std::shared_ptr<const Part>(&newest_->part, [copy = newest_](const Part* /*part*/) {
            if constexpr (std::is_same_v<Part, Volume>) copy->part.bricks.reset();  // Or its regions would stay lent.
            copy->is_lent.store(false, std::memory_order_release);
        });
        return *newest_;
    }

private:
    std::vector<std::shared_ptr<MixedCopy<Part>>> copies_;
    std::shared_ptr<MixedCopy<Part>> newest_;
};

/// Where each stored probe lies in a region, whose bricks repeat the faces that they share.
struct RegionPlaces {
    std::vector<std::uint32_t> starts, places;

    explicit RegionPlaces(const BrickRegion& region) {
        const std::vector<std::uint32_t> numbers = stored_numbers(region);
        starts.resize(*std::max_element(numbers.begin(), numbers.end()) + 2);
        for (const std::uint32_t number : numbers) ++starts[number];
        std::partial_sum(starts.begin(), starts.end(), starts.begin());
        places.resize(numbers.size());
        for (std::uint32_t i = 0; i < numbers.size(); ++i) places[--starts[numbers[i]]] = i;
    }
};

}  // namespace libprobe::runtime
