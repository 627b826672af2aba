#include "bake_command.hpp"
#include "schedule/thread_scheduler.hpp"

namespace libprobe::programs {
namespace {

class SingleProcess final : public Crew {
public:
    explicit SingleProcess(unsigned threads) : threads_(threads) {}

    [[nodiscard]] bool is_leader() const override { return true; }
    bake::Scheduler& scheduler() override { return threads_; }
    std::optional<bake::Bytes> start(const bake::Fingerprint& /*fingerprint*/,
                                     std::optional<bake::Bytes> saved) override {
        return saved;
    }

private:
    bake::ThreadScheduler threads_;
};

}  // namespace
}  // namespace libprobe::programs

int main(int argc, char** argv) try {
    using namespace libprobe::programs;
    guard_standard_streams();
    const auto parsed = parse_options(argc, argv);
    if (const int* status = std::get_if<int>(&parsed)) return *status;
    const auto& options = std::get<Options>(parsed);
    SingleProcess crew(options.threads);
    return run_bake_command(options, crew);
} catch (...) {
    return libprobe::programs::report_failure();
}
