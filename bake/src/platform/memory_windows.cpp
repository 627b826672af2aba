#include <windows.h>
// After <windows.h>, whose types it uses.
#include <psapi.h>

#include <algorithm>
#include <limits>

#include "platform/memory.hpp"

namespace libprobe::bake::platform {

double memory_left() {
    double limit = std::numeric_limits<double>::infinity();
    const auto keep_within = [&](auto bytes) { limit = std::min(limit, static_cast<double>(bytes)); };
    // Despite its name, this counts the memory as well as the page file.
    if (MEMORYSTATUSEX machine{.dwLength = sizeof machine}; GlobalMemoryStatusEx(&machine))
        keep_within(machine.ullTotalPageFile);
    // Containers and render farms set their limits on a job.
    if (JOBOBJECT_EXTENDED_LIMIT_INFORMATION job{};
        QueryInformationJobObject(nullptr, JobObjectExtendedLimitInformation, &job, sizeof job, nullptr)) {
        if (job.BasicLimitInformation.LimitFlags & JOB_OBJECT_LIMIT_PROCESS_MEMORY) keep_within(job.ProcessMemoryLimit);
        if (job.BasicLimitInformation.LimitFlags & JOB_OBJECT_LIMIT_JOB_MEMORY) keep_within(job.JobMemoryLimit);
    }
    PROCESS_MEMORY_COUNTERS own{};
    K32GetProcessMemoryInfo(GetCurrentProcess(), &own, sizeof own);
    return std::max(limit - static_cast<double>(own.PagefileUsage), 0.0);
}

}  // namespace libprobe::bake::platform
