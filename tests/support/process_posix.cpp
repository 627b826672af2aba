#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <system_error>
#include <utility>

#include "support/programs.hpp"

#ifdef __APPLE__
extern char** environ;
#endif

namespace libprobe::test {

Process::Process(const std::vector<std::string>& command) {
    std::vector<char*> words(command.size() + 1);
    for (std::size_t i = 0; i < command.size(); ++i) words[i] = const_cast<char*>(command[i].c_str());

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, (streams_ / "out").c_str(), O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, (streams_ / "err").c_str(), O_WRONLY | O_CREAT, 0600);
    pid_t id = 0;
    const int failure = posix_spawnp(&id, words[0], &actions, nullptr, words.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (failure != 0) throw std::system_error(failure, std::generic_category(), command[0]);
    id_ = id;
}

Process::~Process() {
    if (id_ == 0) return;
    signal(Signal::kill);
    waitpid(static_cast<pid_t>(id_), nullptr, 0);
}

bool Process::can_send(Signal /*signal*/) {
    return true;
}

void Process::signal(Signal signal) const {
    const int number = signal == Signal::pause    ? SIGSTOP
                       : signal == Signal::resume ? SIGCONT
                                                  : static_cast<int>(signal);
    if (id_ != 0) kill(static_cast<pid_t>(id_), number);
}

Outcome Process::wait() {
    int status = 0;
    waitpid(static_cast<pid_t>(std::exchange(id_, 0)), &status, 0);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_file(streams_ / "out"),
            err_so_far()};
}

}  // namespace libprobe::test
