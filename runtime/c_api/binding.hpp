#pragma once

// What the functions of the C API share: conversions, and errors as codes.

#include <algorithm>
#include <bit>
#include <cstring>
#include <memory>
#include <new>
#include <variant>

#include "libprobe/light_groups.h"
#include "libprobe/runtime/light_mix.hpp"
#include "libprobe/runtime/reflection_set.hpp"

struct libprobe_set {
    libprobe::runtime::ProbeSet probes;
    libprobe::runtime::ReflectionSet reflections{probes};
};

struct libprobe_lightmaps {
    std::variant<libprobe::Lightmaps, libprobe::runtime::LightmapMixer> loaded;

    [[nodiscard]] const libprobe::Lightmaps& all() const {
        const auto* mixer = std::get_if<libprobe::runtime::LightmapMixer>(&loaded);
        return mixer != nullptr ? mixer->lightmaps() : *std::get_if<libprobe::Lightmaps>(&loaded);
    }
};

namespace libprobe::c_api {

// The C structs have the layout of their C++ twins, and bit_cast holds them to the same size.
inline Vec3 from_c(const libprobe_vec3& v) {
    return std::bit_cast<Vec3>(v);
}
inline Rgb from_c(const libprobe_rgb& color) {
    return std::bit_cast<Rgb>(color);
}
inline RadianceSh from_c(const libprobe_sh& sh) {
    return std::bit_cast<RadianceSh>(sh);
}
inline RadianceSh9 from_c(const libprobe_sh9& sh) {
    return {from_c(sh.linear), std::bit_cast<std::array<Rgb, 5>>(sh.band2), sh.has_band2 != 0};
}
inline libprobe_vec3 to_c(const Vec3& v) {
    return std::bit_cast<libprobe_vec3>(v);
}
inline libprobe_rgb to_c(const Rgb& color) {
    return std::bit_cast<libprobe_rgb>(color);
}
inline libprobe_sh to_c(const RadianceSh& sh) {
    return std::bit_cast<libprobe_sh>(sh);
}
inline libprobe_sh9 to_c(const RadianceSh9& sh) {
    const auto& [a, b, c, d, e] = sh.band2;
    return {to_c(sh.linear), {to_c(a), to_c(b), to_c(c), to_c(d), to_c(e)}, sh.has_band2 ? 1U : 0U};
}
inline libprobe_box to_c(const Box& box) {
    return std::bit_cast<libprobe_box>(box);
}

inline libprobe_status to_c(LoadError::Code code) {
    switch (code) {
        case LoadError::Code::io:
            return LIBPROBE_IO_ERROR;
        case LoadError::Code::not_a_probe_file:
            return LIBPROBE_NOT_A_PROBE_FILE;
        case LoadError::Code::truncated:
            return LIBPROBE_TRUNCATED;
        case LoadError::Code::newer_version:
            return LIBPROBE_NEWER_VERSION;
        case LoadError::Code::corrupt:
            break;
    }
    return LIBPROBE_CORRUPT;
}

/// Gives a status back, and writes its message to the caller's buffer.
struct Reporter {
    char* message;
    std::size_t size;

    libprobe_status operator()(libprobe_status status, std::string_view text) const noexcept {
        if (message == nullptr || size == 0) return status;
        std::size_t length = std::min(text.size(), size - 1);
        while (length > 0 && length < text.size() && (text[length] & 0xC0) == 0x80) --length;  // Whole characters.
        message[text.copy(message, length)] = '\0';
        return status;
    }
};

inline std::filesystem::path path_of(const char* utf8) {
    return std::u8string(utf8, utf8 + std::strlen(utf8));
}

/// Calls `work()`, which returns a Result, and passes its value to `keep`.
template <class Work, class Keep>
libprobe_status attempt(Reporter report, const Work& work, const Keep& keep) noexcept {
    try {
        auto result = work();
        if (!result) return report(to_c(result.error().code), result.error().message);
        keep(std::move(*result));
        return report(LIBPROBE_OK, "");
    } catch (const std::bad_alloc&) {
        return report(LIBPROBE_OUT_OF_MEMORY, "there is not enough memory. LIBPROBE_LOAD_NO_REFLECTIONS needs less.");
    } catch (const std::exception& error) {
        return report(LIBPROBE_IO_ERROR, error.what());
    }
}

/// Sets `handle` to a new one, made of the value of `load(options)`.
template <class Handle, class Load>
libprobe_status load_handle(bool has_source, std::uint32_t flags, Handle** handle, Reporter report,
                            const Load& load) noexcept {
    constexpr std::uint32_t known_flags =
        LIBPROBE_LOAD_NO_REFLECTIONS | LIBPROBE_LOAD_NO_LEAK_GUARD | std::uint32_t{LIBPROBE_LOAD_NO_LIGHT_GROUPS};
    if (!has_source || handle == nullptr) return report(LIBPROBE_INVALID_ARGUMENT, "the source or the set is null");
    if ((flags & ~known_flags) != 0)
        return report(LIBPROBE_INVALID_ARGUMENT, "this version does not know one of the flags");
    const runtime::LoadOptions options{.reflections = (flags & LIBPROBE_LOAD_NO_REFLECTIONS) == 0,
                                       .leak_guard = (flags & LIBPROBE_LOAD_NO_LEAK_GUARD) == 0,
                                       .light_groups = (flags & LIBPROBE_LOAD_NO_LIGHT_GROUPS) == 0};
    return attempt(
        report, [&] { return load(options); },
        [&](auto value) { *handle = std::make_unique<Handle>(Handle{std::move(value)}).release(); });
}

/// For a struct that starts with its size.
template <class Struct>
bool is_whole(const Struct* given) {
    return given != nullptr && given->size >= sizeof(Struct);
}

}  // namespace libprobe::c_api
