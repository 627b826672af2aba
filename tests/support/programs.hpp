#pragma once

// Runs the built programs as a user would. CTest says where they are; a test run by hand starts in the project's root.

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace libprobe::test {

[[nodiscard]] std::filesystem::path program_path(const std::string& name);
[[nodiscard]] std::filesystem::path source_path(const std::string& relative);
[[nodiscard]] std::string read_file(const std::filesystem::path& file);

/// An empty folder that is removed with this object.
class TemporaryFolder {
public:
    TemporaryFolder();
    ~TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;

    std::filesystem::path operator/(const std::string& name) const { return path_ / name; }
    std::filesystem::path write(const std::string& name, std::string_view content) const;
    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

struct Outcome {
    int status = 0;  ///< The exit status, or 128 plus the signal that ended it.
    std::string out, err;
};

/// A running command, whose first word is a path or is found on PATH. It is killed if it outlives this object.
class Process {
public:
    explicit Process(const std::vector<std::string>& command);
    ~Process();

    void signal(int number) const;
    [[nodiscard]] std::string err_so_far() const;
    Outcome wait();

private:
    TemporaryFolder streams_;
    pid_t id_ = 0;
};

/// Runs one of this project's programs to its end.
Outcome run_program(const std::string& name, std::vector<std::string> arguments);

}  // namespace libprobe::test
