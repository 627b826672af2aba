#include "encode/repack.hpp"

#include <unordered_map>

#include "core/checksum.hpp"

namespace libprobe::bake {

QuantizationError repack_probes(Rebake& rebake, const std::string& name, VolumeLight& light,
                                const RepackOptions& options, Scheduler& scheduler) {
    const VolumeLight traced = std::exchange(light, {});
    const std::vector<RadianceSh>& floats = traced.floats;
    std::vector<std::uint64_t> hashes(floats.size()), old_hashes;
    for (std::size_t i = 0; i < floats.size(); ++i)
        hashes[i] = checksum(std::as_bytes(std::span(&floats[i], 1)), options.levels.empty() ? 0 : options.levels[i]);

    const auto fitted = std::make_unique<ProbePacker::Fitted>();
    QuantizationError when_fitted;
    if (std::vector<std::uint32_t> old_words; rebake.last.read(name, *fitted, when_fitted, old_hashes, old_words)) {
        std::unordered_map<std::uint64_t, std::uint32_t> words(old_hashes.size());
        for (std::size_t i = 0; i < old_hashes.size(); ++i) words.emplace(old_hashes[i], old_words.at(i));
        std::vector<std::optional<std::uint32_t>> known(floats.size());
        for (std::size_t i = 0; i < floats.size(); ++i) {
            if (const auto word = words.find(hashes[i]); word != words.end()) known[i] = word->second;
        }
        const ProbePacker packer(*fitted);
        const QuantizationError error = packer.pack(traced, options.is_valid, light, scheduler, options.before, known);
        // Light that they were not fitted to is always a little further off. What it adds must be within the drift that
        // kept light may have.
        const QuantizationError of_new = packer.error_of(
            floats, [&](std::size_t i) { return !known[i] && options.is_valid(i); }, light);
        if (of_new.mean <= std::hypot(when_fitted.mean, rebake.most_drift() / 2) &&
            of_new.p95 <= std::hypot(when_fitted.p95, rebake.most_drift())) {
            rebake.next.write(name, *fitted, when_fitted, hashes, light.words);
            return error;
        }
        light = {};
    }
    const ProbePacker packer(floats, options.is_valid, scheduler, {options.darkest_lux});
    when_fitted = packer.pack(traced, options.is_valid, light, scheduler, options.before);
    rebake.next.write(name, packer.fitted(), when_fitted, hashes, light.words);
    return when_fitted;
}

}  // namespace libprobe::bake
