#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "libprobe/bake/warning.hpp"

namespace libprobe::programs {

/// The warnings of one run. Each is printed when it comes, unless it is silenced or many of its code came before.
class WarningLog {
public:
    explicit WarningLog(std::vector<std::string> silence) : silence_(std::move(silence)) {}

    void add(std::span<const bake::Warning> warnings);

    [[nodiscard]] const std::vector<bake::Warning>& all() const { return all_; }
    /// How many --strict objects to. Those of the checkpoint say nothing of the result.
    [[nodiscard]] std::size_t faults() const;

private:
    std::vector<std::string> silence_;
    std::vector<bake::Warning> all_;
    std::map<std::string, std::size_t> heard_;  ///< By code.
};

}  // namespace libprobe::programs
