#pragma once

// Runs the built programs as a user would. CTest says where they are; a test run by hand starts in the project's root.

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "libprobe/path_text.hpp"

namespace libprobe::test {

#ifdef _WIN32
/// Serves as a word of a command line, in UTF-8, as any path does elsewhere.
struct Path : std::filesystem::path {
    Path(std::filesystem::path file = {}) : std::filesystem::path(std::move(file)) {}
    Path(const std::string& text) : std::filesystem::path(text_path(text)) {}
    operator std::string() const { return path_text(*this); }
    friend Path operator/(Path folder, const char* name) { return folder /= text_path(name); }
    friend Path operator/(Path folder, const std::string& name) { return folder /= text_path(name); }
};
#else
using Path = std::filesystem::path;
#endif

[[nodiscard]] Path program_path(const std::string& name);
[[nodiscard]] Path source_path(const std::string& relative);
[[nodiscard]] std::string read_file(const std::filesystem::path& file);
/// A symbolic link, or on Windows, where those need a privilege, a hard one.
void link_to(const std::filesystem::path& file, const std::filesystem::path& link);

/// An empty folder that is removed with this object. Its name has a space, and letters of two scripts.
class TemporaryFolder {
public:
    TemporaryFolder();
    ~TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;

    Path operator/(const std::string& name) const { return path_ / text_path(name); }
    Path write(const std::string& name, std::string_view content) const;
    [[nodiscard]] const Path& path() const { return path_; }

private:
    Path path_;
};

struct Outcome {
    int status = 0;  ///< The exit status, or 128 plus the signal that ended it.
    std::string out, err;
};

/// Those that end a process have the numbers of POSIX. On Windows they are Ctrl-C, TerminateProcess() and Ctrl-Break.
enum class Signal { interrupt = 2, kill = 9, terminate = 15, pause, resume };

[[nodiscard]] constexpr int status_after(Signal signal) {
    return 128 + static_cast<int>(signal);
}

/// A running command, whose first word is a path or is found on PATH. It is killed if it outlives this object.
class Process {
public:
    explicit Process(const std::vector<std::string>& command);
    ~Process();

    [[nodiscard]] static bool can_send(Signal signal);
    void signal(Signal signal) const;
    [[nodiscard]] std::string err_so_far() const;
    Outcome wait();

private:
    TemporaryFolder streams_;
    std::intptr_t id_ = 0;
    [[maybe_unused]] std::intptr_t main_thread_ = 0;  ///< Only Windows needs it.
};

/// False if the condition has not held within a minute.
[[nodiscard]] bool eventually(const std::function<bool()>& condition);

/// Runs one of this project's programs to its end.
Outcome run_program(const std::string& name, std::vector<std::string> arguments);

}  // namespace libprobe::test
