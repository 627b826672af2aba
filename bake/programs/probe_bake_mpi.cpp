#include <fmt/core.h>

#include "bake_command.hpp"
#include "farm.hpp"
#include "platform/process.hpp"

int main(int argc, char** argv) {
    using namespace libprobe::programs;
    libprobe::bake::platform::prepare_process();
    MpiChannel channel(argc, argv);
    const bool is_leader = channel.rank() == 0;
    const auto parsed = parse_options(argc, argv, !is_leader);
    const Options* options = std::get_if<Options>(&parsed);
    if (options == nullptr) {
        channel.finish();
        return is_leader ? *std::get_if<int>(&parsed) : 0;
    }

    Farm farm(channel, options->threads);
    ProgressDisplay display;
    if (options->json_progress) display.use_json();
    try {
        const int status = run_bake_command(*options, display, &farm, is_leader);
        farm.finish();
        if (is_leader && farm.stages() > 0) {
            display.log(fmt::format("{} ranks shared {} bytes of results in {} stages", channel.size(),
                                    farm.result_bytes(), farm.stages()));
        }
        return status;
    } catch (const std::exception& error) {
        if (!is_leader) farm.fail(error.what());
        channel.abort(report_failure(display));
    }
}
