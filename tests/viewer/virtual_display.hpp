#pragma once

#include <functional>

#include "room.hpp"

namespace libprobe::test {

/// An X server of its own, with real input events from xdotool and a screen that can be read.
class VirtualDisplay {
public:
    VirtualDisplay(int width, int height);
    ~VirtualDisplay();

    /// The command, to be run on this display.
    [[nodiscard]] std::vector<std::string> on_display(std::vector<std::string> command) const;
    /// Runs xdotool with these words, which spaces separate.
    void input(const std::string& words) const;

    [[nodiscard]] Picture screen() const;
    /// False if the screen has not met the condition within a minute.
    [[nodiscard]] bool comes_to_show(const std::function<bool(const Picture&)>& condition) const;

private:
    TemporaryFolder folder_;
    Process server_;
    std::string name_;
};

}  // namespace libprobe::test
