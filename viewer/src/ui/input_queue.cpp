#include "ui/input_queue.hpp"

#include <GLFW/glfw3.h>

namespace libprobe::viewer {
namespace {

bool needs_own_frame(const Event& event, bool is_typing) {
    if (event.kind != Event::Kind::key) return event.kind == Event::Kind::press || event.kind == Event::Kind::release;
    const bool is_letter = event.code < GLFW_KEY_ESCAPE && !(event.modifiers & GLFW_MOD_CONTROL);
    const bool is_modifier = event.code >= GLFW_KEY_LEFT_SHIFT;
    return !is_modifier && !(is_typing && is_letter);
}

}  // namespace

std::vector<Event> InputQueue::next_frame(bool is_typing) {
    std::vector<Event> events;
    if (frames_to_skip_ > 0) return --frames_to_skip_, events;
    while (!waiting_.empty()) {
        const bool is_alone = needs_own_frame(waiting_.front(), is_typing);
        if (is_alone && !events.empty()) break;
        events.push_back(std::move(waiting_.front()));
        waiting_.pop_front();
        if (!is_alone) continue;
        // The character of a key follows it, and must not reach a text field that the key has only just opened.
        if (!waiting_.empty() && waiting_.front().kind == Event::Kind::text) {
            events.push_back(waiting_.front());
            waiting_.pop_front();
        }
        frames_to_skip_ = 1;  // ImGui tells a frame late that it wants text.
        break;
    }
    return events;
}

}  // namespace libprobe::viewer
