#include "guard/rule_search.hpp"

namespace libprobe::bake {
namespace {

constexpr std::size_t rule_beam_width = 8;
/// Any rule at all costs the probe 16 bytes, and its cells their fast path.
constexpr int first_rule_penalty = 6;

/// One value for each sample. The fixed size and narrow type let the compiler vectorize the loops over it.
using SampleValues = std::array<std::uint16_t, Neighbourhood::max_samples>;
static_assert(Neighbourhood::max_samples * ReachSample::max_weight <= 0xffff);

int masked_sum(const SampleValues& values, const SampleValues& mask) {
    std::uint16_t sum = 0;
    for (std::size_t i = 0; i < values.size(); ++i) sum += values[i] & mask[i];
    return sum;
}

struct Choice {
    std::uint8_t plane = 0;
    bool takes_front = false, lights = false;
};

/// The start of a list, and the weights of the samples that it leaves undecided.
struct PartialList {
    std::array<Choice, max_rules> choices{};
    std::size_t length = 0;
    int loss = first_rule_penalty, wanted = 0, unwanted = 0;

    /// The loss if the rest is decided against the last rule.
    [[nodiscard]] int final_loss() const { return loss + (choices[length - 1].lights ? wanted : unwanted); }

    /// The loss so far, and a share of the Gini impurity of the rest for what later rules will not mend.
    [[nodiscard]] float promise() const {
        return static_cast<float>(loss) + 0.3f * wanted * unwanted / static_cast<float>(wanted + unwanted);
    }
};

class RuleSearch {
public:
    RuleSearch(std::span<const ReachSample> samples, std::span<const CandidatePlane> planes)
        : planes_(planes), fronts_(planes.size()) {
        for (std::size_t i = 0; i < samples.size(); ++i) {
            start_.wanted += wanted_[i] = std::max(0, samples[i].weight);
            start_.unwanted += unwanted_[i] = std::max(0, -samples[i].weight);
        }
        least_loss_ = start_.unwanted;
        if (least_loss_ <= first_rule_penalty) return;
        for (std::size_t p = 0; p < planes.size(); ++p) {
            for (std::size_t i = 0; i < samples.size(); ++i) {
                fronts_[p][i] = planes[p].distance(samples[i].position) > 0 ? 0xffff : 0;
            }
        }
    }

    std::vector<Rule> run() {
        std::vector<PartialList> beam{start_}, longer;
        for (std::size_t length = 0; length < max_rules; ++length) {
            longer.clear();
            for (const PartialList& list : beam) {
                if (list.loss < least_loss_) extend(list, longer);
            }
            beam.resize(std::min(longer.size(), rule_beam_width));
            std::ranges::partial_sort_copy(longer, beam, {}, &PartialList::promise, &PartialList::promise);
        }
        std::vector<Rule> rules;
        for (const Choice& choice : std::span(best_.choices).first(best_.length)) {
            rules.push_back({planes_[choice.plane], choice.lights});
            if (choice.takes_front != choice.lights) rules.back().plane.normal *= -1;
        }
        return rules;
    }

private:
    void extend(const PartialList& list, std::vector<PartialList>& longer) {
        SampleValues wanted = wanted_, unwanted = unwanted_;
        for (const Choice& choice : std::span(list.choices).first(list.length)) {
            const std::uint16_t flip = choice.takes_front ? 0xffff : 0;
            const SampleValues front = fronts_[choice.plane];
            for (std::size_t i = 0; i < wanted.size(); ++i) {
                wanted[i] &= front[i] ^ flip;
                unwanted[i] &= front[i] ^ flip;
            }
        }
        for (std::size_t p = 0; p < planes_.size(); ++p) {
            const int wanted_front = masked_sum(wanted, fronts_[p]), unwanted_front = masked_sum(unwanted, fronts_[p]);
            for (const bool front : {true, false}) {
                const int wanted_taken = front ? wanted_front : list.wanted - wanted_front;
                const int unwanted_taken = front ? unwanted_front : list.unwanted - unwanted_front;
                if (wanted_taken + unwanted_taken == 0) continue;
                PartialList next = list;
                next.choices[next.length++] = {static_cast<std::uint8_t>(p), front, wanted_taken > unwanted_taken};
                next.loss += std::min(wanted_taken, unwanted_taken) + planes_[p].penalty;
                next.wanted -= wanted_taken;
                next.unwanted -= unwanted_taken;
                if (next.final_loss() < least_loss_) {
                    least_loss_ = next.final_loss();
                    best_ = next;
                }
                if (next.wanted > 0 && next.unwanted > 0 && next.loss < least_loss_) longer.push_back(next);
            }
        }
    }

    std::span<const CandidatePlane> planes_;
    std::vector<SampleValues> fronts_;
    SampleValues wanted_{}, unwanted_{};
    PartialList start_, best_;
    int least_loss_ = 0;
};

}  // namespace

std::vector<Rule> search_rules(std::span<const ReachSample> samples, std::span<const CandidatePlane> planes) {
    return RuleSearch(samples, planes).run();
}

bool rules_light(std::span<const Rule> rules, const Vector3& point) {
    for (const Rule& rule : rules) {
        if ((rule.plane.distance(point) > 0) == rule.lights) return rule.lights;
    }
    return rules.empty() || !rules.back().lights;
}

}  // namespace libprobe::bake
