#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <string>

#include "platform/memory.hpp"

namespace libprobe::bake::platform {
namespace {

constexpr double no_memory_limit = std::numeric_limits<double>::infinity();

/// From a line such as "VmRSS: 1024 kB". 0 on a system that has no such file.
double bytes_listed(const char* file, std::string_view key) {
    std::ifstream stream(file);
    for (std::string word; stream >> word;) {
        if (double kilobytes = 0; word == key && stream >> kilobytes) return 1024 * kilobytes;
    }
    return 0;
}

/// The least of this process's control group and those around it, in either version of Linux's interface.
double container_limit() {
    double least = no_memory_limit;
    std::ifstream groups("/proc/self/cgroup");
    for (std::string line; std::getline(groups, line);) {
        const bool is_unified = line.starts_with("0::");
        if (!is_unified && line.find(":memory:") == std::string::npos) continue;
        const std::filesystem::path root = is_unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory";
        for (std::filesystem::path group = line.substr(line.find('/') + 1);; group = group.parent_path()) {
            std::ifstream file(root / group / (is_unified ? "memory.max" : "memory.limit_in_bytes"));
            if (double limit = 0; file >> limit) least = std::min(least, limit);
            if (!group.has_relative_path()) break;
        }
    }
    return least;
}

}  // namespace

double memory_left() {
    const auto own = [](std::string_view key) { return bytes_listed("/proc/self/status", key); };
    const double machine = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
    double left = std::min(container_limit(), machine) + bytes_listed("/proc/meminfo", "SwapTotal:") - own("VmRSS:");
    for (const auto& [resource, key] : {std::pair(RLIMIT_AS, "VmSize:"), std::pair(RLIMIT_DATA, "VmData:")}) {
        if (rlimit limit{}; getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
            left = std::min(left, static_cast<double>(limit.rlim_cur) - own(key));
    }
    return std::max(left, 0.0);
}

}  // namespace libprobe::bake::platform
