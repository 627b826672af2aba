// Runs before main() in each program, with no call from it: see CMakeLists.txt.

#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <cstdio>
#include <initializer_list>

namespace libprobe::bake::platform {
namespace {

/// The streams pass bytes unchanged, and the console takes them as UTF-8.
class Utf8Streams {
public:
    Utf8Streams() noexcept {
        for (std::FILE* stream : {stdin, stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
        std::setvbuf(stderr, nullptr, _IONBF, 0);  // Or a log in a file or a pipe would come only at the end.
        SetConsoleOutputCP(CP_UTF8);
    }
    ~Utf8Streams() {
        std::fflush(stdout);
        SetConsoleOutputCP(code_page_before_);  // The console outlives the program.
    }
    Utf8Streams(const Utf8Streams&) = delete;
    Utf8Streams& operator=(const Utf8Streams&) = delete;

private:
    UINT code_page_before_ = GetConsoleOutputCP();
};

const Utf8Streams streams;

}  // namespace
}  // namespace libprobe::bake::platform
