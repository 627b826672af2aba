#include <windows.h>

#include <bit>
#include <system_error>
#include <utility>

#include "support/programs.hpp"

namespace libprobe::test {
namespace {

HANDLE native(std::intptr_t handle) {
    return std::bit_cast<HANDLE>(handle);
}

/// As the C library splits it again: backslashes are doubled only before a quote.
std::wstring command_line(const std::vector<std::string>& command) {
    std::string line;
    for (const std::string& word : command) {
        line += '"';
        std::size_t backslashes = 0;
        for (const char letter : word) {
            if (letter == '"') line.append(backslashes + 1, '\\');
            backslashes = letter == '\\' ? backslashes + 1 : 0;
            line += letter;
        }
        line.append(backslashes, '\\') += "\" ";
    }
    return text_path(line).wstring();
}

HANDLE inherited_file(const std::filesystem::path& file) {
    SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
    return CreateFileW(file.c_str(), GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE, &inherited,
                       OPEN_ALWAYS, 0, nullptr);
}

/// A key goes to every process of a console. So this one joins the other's, and ignores it.
void press_ctrl_c(HANDLE process) {
    [[maybe_unused]] static const BOOL is_ignored = SetConsoleCtrlHandler([](DWORD) -> BOOL { return TRUE; }, TRUE);
    FreeConsole();
    if (!AttachConsole(GetProcessId(process)) || !GenerateConsoleCtrlEvent(CTRL_C_EVENT, 0))
        throw std::system_error(static_cast<int>(GetLastError()), std::system_category(), "pressing Ctrl-C");
    FreeConsole();  // Or wine keeps that console, and with it this program's output, open for ever.
}

}  // namespace

Process::Process(const std::vector<std::string>& command) {
    STARTUPINFOW start{.cb = sizeof start,
                       .dwFlags = STARTF_USESTDHANDLES,
                       .hStdInput = inherited_file("NUL"),
                       .hStdOutput = inherited_file(streams_ / "out"),
                       .hStdError = inherited_file(streams_ / "err")};
    PROCESS_INFORMATION started{};
    const BOOL has_started = CreateProcessW(nullptr, command_line(command).data(), nullptr, nullptr, TRUE,
                                            CREATE_NO_WINDOW, nullptr, nullptr, &start, &started);
    const auto error = static_cast<int>(GetLastError());
    for (HANDLE stream : {start.hStdInput, start.hStdOutput, start.hStdError}) CloseHandle(stream);
    if (!has_started) throw std::system_error(error, std::system_category(), command[0]);
    id_ = reinterpret_cast<std::intptr_t>(started.hProcess);
    main_thread_ = reinterpret_cast<std::intptr_t>(started.hThread);
}

Process::~Process() {
    if (id_ == 0) return;
    TerminateProcess(native(id_), 1);
    WaitForSingleObject(native(id_), INFINITE);
    CloseHandle(native(main_thread_));
    CloseHandle(native(id_));
}

// Windows has no request to terminate. The nearest is Ctrl-Break, which wine cannot press.
bool Process::can_send(Signal signal) {
    return signal != Signal::terminate;
}

void Process::signal(Signal signal) const {
    if (id_ == 0) return;
    if (signal == Signal::interrupt) press_ctrl_c(native(id_));
    if (signal == Signal::kill) TerminateProcess(native(id_), status_after(signal));
    if (signal == Signal::pause) SuspendThread(native(main_thread_));
    if (signal == Signal::resume) ResumeThread(native(main_thread_));
}

Outcome Process::wait() {
    DWORD status = 0;
    WaitForSingleObject(native(id_), INFINITE);
    GetExitCodeProcess(native(id_), &status);
    CloseHandle(native(main_thread_));
    CloseHandle(native(std::exchange(id_, 0)));
    return {static_cast<int>(status), read_file(streams_ / "out"), err_so_far()};
}

}  // namespace libprobe::test
