#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace libprobe::bake {

/// Estimates how long a bake still takes. A bake decides as it goes how many rays it needs, so each of its parts keeps
/// an account of the rays that it expects to cast, under the name of its stages, and corrects it when it knows more.
/// The pace of the rays so far turns the accounts into seconds.
class Forecast {
public:
    /// `threads` work on this machine, which does `share` of all the work.
    Forecast(unsigned threads, double share);

    /// The rays still to come in the stages of this name. With light groups, those of this pass.
    void expect(std::string_view stage, double rays);
    /// The rays of what follows the last pass.
    void expect_afterwards(double rays) { afterwards_ = rays; }
    void expect_passes(std::size_t passes) { passes_ = passes; }
    /// It is expected to be like the mean of those before it. The rays before the first only feel for walls, and so are
    /// too cheap to tell the pace of the later ones.
    void start_pass();
    /// Moves the rays that were expected afterwards to `stage`.
    void end_passes(std::string_view stage);

    /// `rays` were cast on this machine in `seconds`.
    void count(std::string_view stage, double rays, double seconds);

    /// `stage_seconds` is what is left of the running stage, by the pace of its own tasks.
    [[nodiscard]] double seconds_left(std::string_view stage, double stage_seconds) const;

private:
    struct Account {
        double expected = 0;
        double spent = 0, seconds = 0;  ///< In all passes.
    };

    Account& account(std::string_view stage);
    /// Seconds for a ray: that of all stages, until its own have run for a while.
    [[nodiscard]] double pace_of(const Account& own) const;

    std::map<std::string, Account, std::less<>> accounts_;
    double share_;
    double afterwards_ = 0;
    std::size_t passes_ = 1, passes_begun_ = 0;
    double rays_, seconds_;  ///< Of all machines. They start with a guess, which the first seconds outweigh.
};

}  // namespace libprobe::bake
