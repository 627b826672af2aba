#include "binding.hpp"
#include "libprobe/runtime/sh_math.hpp"

using namespace libprobe;
using namespace libprobe::c_api;

struct libprobe_mix {
    runtime::LightMix mix;
};

struct libprobe_mixer {
    runtime::LightMixer mixer;
};

static_assert(sizeof(libprobe_lightmap_change) == sizeof(runtime::LightmapMixer::Change));

namespace {

/// For work that can fail only for want of memory.
template <class Work>
libprobe_status if_given(bool are_given, const Work& work) noexcept try {
    if (!are_given) return LIBPROBE_INVALID_ARGUMENT;
    work();
    return LIBPROBE_OK;
} catch (const std::exception&) {
    return LIBPROBE_OUT_OF_MEMORY;
}

template <class Change>
libprobe_status change_sample(libprobe_sh* light, bool are_given, const Change& change) noexcept {
    return if_given(light != nullptr && are_given, [&] { *light = to_c(change(from_c(*light))); });
}

std::size_t item_limit(std::size_t max_items) {
    return max_items == 0 ? SIZE_MAX : max_items;
}

}  // namespace

libprobe_status libprobe_mix_create(const libprobe_set* set, libprobe_mix** mix) {
    return if_given(set && mix, [&] { *mix = new libprobe_mix{runtime::LightMix(set->probes)}; });
}

void libprobe_mix_free(libprobe_mix* mix) {
    delete mix;
}

size_t libprobe_mix_group_count(const libprobe_mix* mix) {
    return mix ? mix->mix.size() : 0;
}

libprobe_status libprobe_mix_group(const libprobe_mix* mix, size_t group, const char** name, libprobe_rgb* weight) {
    return if_given(group < libprobe_mix_group_count(mix), [&] {
        if (name) *name = mix->mix.name(group).data();
        if (weight) *weight = to_c(mix->mix.weight(group));
    });
}

libprobe_status libprobe_mix_find(const libprobe_mix* mix, const char* name, size_t* group) {
    const auto found = mix && name && group ? mix->mix.find(name) : std::nullopt;
    if (!found) return LIBPROBE_INVALID_ARGUMENT;
    *group = *found;
    return LIBPROBE_OK;
}

libprobe_status libprobe_mix_set(libprobe_mix* mix, size_t group, const libprobe_rgb* weight) {
    return if_given(group < libprobe_mix_group_count(mix) && weight, [&] { mix->mix.set(group, from_c(*weight)); });
}

libprobe_status libprobe_mix_set_hour(libprobe_mix* mix, float hour, libprobe_vec3* sun_direction,
                                      libprobe_rgb* sun_color) {
    const auto sun = mix ? mix->mix.set_hour(hour) : std::nullopt;
    if (!sun) return LIBPROBE_INVALID_ARGUMENT;
    if (sun_direction) *sun_direction = to_c(sun->direction);
    if (sun_color) *sun_color = to_c(sun->color);
    return LIBPROBE_OK;
}

libprobe_status libprobe_mixer_create(const libprobe_set* baked, libprobe_mixer** mixer) {
    return if_given(baked && mixer, [&] { *mixer = new libprobe_mixer{runtime::LightMixer(baked->probes)}; });
}

void libprobe_mixer_free(libprobe_mixer* mixer) {
    delete mixer;
}

libprobe_status libprobe_mixer_follow(libprobe_mixer* mixer, const libprobe_set* baked) {
    return if_given(mixer && baked, [&] { mixer->mixer.follow(baked->probes); });
}

libprobe_status libprobe_mixer_update(libprobe_mixer* mixer, const libprobe_mix* mix, size_t max_items,
                                      uint32_t* is_done) {
    return if_given(mixer && mix, [&] {
        const bool shows_it = mixer->mixer.update(mix->mix, item_limit(max_items));
        if (is_done) *is_done = shows_it ? 1 : 0;
    });
}

libprobe_status libprobe_mixer_set(const libprobe_mixer* mixer, libprobe_set** set) {
    return if_given(mixer && set, [&] { *set = new libprobe_set{mixer->mixer.probes()}; });
}

libprobe_status libprobe_lightmaps_load_mixable_file(const char* path, libprobe_lightmaps** lightmaps, char* message,
                                                     size_t message_size) {
    return load_handle(
        path != nullptr, 0, lightmaps, {message, message_size},
        [&](const runtime::LoadOptions& /*options*/) { return runtime::LightmapMixer::load(path_of(path)); });
}

libprobe_status libprobe_lightmaps_load_mixable_memory(const void* bytes, size_t size, libprobe_lightmaps** lightmaps,
                                                       char* message, size_t message_size) {
    return load_handle(bytes != nullptr, 0, lightmaps, {message, message_size},
                       [&](const runtime::LoadOptions& /*options*/) {
                           return runtime::LightmapMixer::load({static_cast<const std::byte*>(bytes), size});
                       });
}

libprobe_status libprobe_lightmaps_default_mix(const libprobe_lightmaps* lightmaps, libprobe_mix** mix) {
    const auto* mixer = lightmaps ? std::get_if<runtime::LightmapMixer>(&lightmaps->loaded) : nullptr;
    return if_given(mixer && mix, [&] { *mix = new libprobe_mix{mixer->default_mix()}; });
}

libprobe_status libprobe_lightmaps_update(libprobe_lightmaps* lightmaps, const libprobe_mix* mix, size_t max_items,
                                          libprobe_lightmap_update* update) {
    auto* mixer = lightmaps ? std::get_if<runtime::LightmapMixer>(&lightmaps->loaded) : nullptr;
    return if_given(mixer && mix && is_whole(update), [&] {
        const bool is_done = mixer->update(mix->mix, item_limit(max_items));
        *update = {update->size, is_done ? 1U : 0U,
                   reinterpret_cast<const libprobe_lightmap_change*>(mixer->changes().data()), mixer->changes().size()};
    });
}

libprobe_status libprobe_occlusion(const libprobe_set* set, const libprobe_vec3* position, float shares[4]) {
    return if_given(set && position && shares,
                    [&] { std::copy_n(set->probes.occlusion(from_c(*position)).begin(), 4, shares); });
}

libprobe_status libprobe_lightmap_occlusion(const libprobe_lightmaps* lightmaps, size_t page, uint32_t level,
                                            const uint32_t** texels) {
    if (page >= libprobe_lightmap_page_count(lightmaps) || !texels) return LIBPROBE_INVALID_ARGUMENT;
    const LightmapPage& own = lightmaps->all().pages[page];
    return if_given(level < own.levels.size(),
                    [&] { *texels = own.occlusion.empty() ? nullptr : own.occlusion[level].data(); });
}

libprobe_status libprobe_sh_add(libprobe_sh* light, const libprobe_sh* other) {
    return change_sample(light, other != nullptr,
                         [&](const RadianceSh& sh) { return runtime::added(sh, from_c(*other)); });
}

libprobe_status libprobe_sh_scale(libprobe_sh* light, const libprobe_rgb* factor) {
    return change_sample(light, factor != nullptr,
                         [&](const RadianceSh& sh) { return runtime::scaled(sh, from_c(*factor)); });
}

libprobe_status libprobe_sh_blend(libprobe_sh* light, const libprobe_sh* other, float share) {
    return change_sample(light, other != nullptr,
                         [&](const RadianceSh& sh) { return runtime::blended(sh, from_c(*other), share); });
}

libprobe_status libprobe_sh_rotate(libprobe_sh* light, const float rotation[4]) {
    return change_sample(light, rotation != nullptr, [&](const RadianceSh& sh) {
        return runtime::rotated(sh, {rotation[0], rotation[1], rotation[2], rotation[3]});
    });
}

libprobe_status libprobe_sh_add_directional_light(libprobe_sh* light, const libprobe_vec3* toward,
                                                  const libprobe_rgb* lux) {
    return change_sample(light, toward && lux, [&](const RadianceSh& sh) {
        return runtime::with_directional_light(sh, from_c(*toward), from_c(*lux));
    });
}

libprobe_status libprobe_sh_add_point_light(libprobe_sh* light, const libprobe_vec3* offset,
                                            const libprobe_rgb* candela, float range) {
    return change_sample(light, offset && candela, [&](const RadianceSh& sh) {
        return runtime::with_point_light(sh, from_c(*offset), from_c(*candela), range);
    });
}
