#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "libprobe/bake/warning.hpp"

namespace libprobe::bake {

/// The warnings of one run. Each is logged when it comes, unless it is silenced or many of its code came before.
class WarningLog {
public:
    /// `on_log` may be empty.
    WarningLog(std::vector<std::string> silence, std::function<void(std::string_view)> on_log)
        : silence_(std::move(silence)), on_log_(std::move(on_log)) {}

    void add(std::span<const Warning> warnings);
    void log(std::string_view line) const;

    [[nodiscard]] const std::vector<Warning>& all() const { return all_; }
    /// How many --strict objects to. Those of the checkpoint say nothing of the result.
    [[nodiscard]] std::size_t faults() const;

private:
    std::vector<std::string> silence_;
    std::function<void(std::string_view)> on_log_;
    std::vector<Warning> all_;
    std::map<std::string, std::size_t> heard_;  ///< By code.
};

}  // namespace libprobe::bake
