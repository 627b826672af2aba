#include <windows.h>

#include <atomic>
#include <csignal>

#include "platform/process.hpp"

namespace libprobe::bake::platform {
namespace {

std::atomic<int> caught_signal = 0;

/// Windows calls it on a thread of its own, and ends the process if it returns false.
BOOL WINAPI note_stop(DWORD event) {
    if (caught_signal.exchange(event == CTRL_C_EVENT ? SIGINT : SIGTERM) != 0) return FALSE;
    // When its console is closed, the process ends as soon as this returns, or else after five seconds.
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) Sleep(INFINITE);
    return TRUE;
}

}  // namespace

void prepare_process() {
    SetErrorMode(SEM_FAILCRITICALERRORS);  // A drive with no disk would open a dialog, which no script can answer.
}

void catch_stop_signals() {
    [[maybe_unused]] static const BOOL is_caught = SetConsoleCtrlHandler(note_stop, TRUE);
}

int stop_signal() {
    return caught_signal;
}

bool is_log_terminal() {
    DWORD mode = 0;
    return GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode) != FALSE;
}

}  // namespace libprobe::bake::platform
