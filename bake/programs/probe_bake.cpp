#include "bake_command.hpp"
#include "platform/process.hpp"

int main(int argc, char** argv) {
    using namespace libprobe::programs;
    libprobe::bake::platform::prepare_process();
    ProgressDisplay display;
    try {
        const auto parsed = parse_options(argc, argv);
        if (const int* status = std::get_if<int>(&parsed)) return *status;
        const auto& options = std::get<Options>(parsed);
        if (options.json_progress) display.use_json();
        return run_bake_command(options, display);
    } catch (...) {
        return report_failure(display);
    }
}
