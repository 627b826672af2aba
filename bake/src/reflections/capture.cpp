#include "reflections/capture.hpp"

#include <numeric>

#include "trace/path.hpp"

namespace libprobe::bake {
namespace {

// A task stays under about a third of a millisecond.
constexpr std::uint32_t views_per_task = 256, paths_per_task = 64;
constexpr std::uint32_t max_view_rounds = 10;
constexpr std::uint32_t gathers_per_view = 4;

/// Paths for each texel of a default cubemap at the default error. A very noisy tile may take four times as many.
constexpr float default_path_limit = 4;

std::uint32_t path_limit(int size, float error) {
    const float quality = 0.03f / std::max(error, 1e-3f);
    return static_cast<std::uint32_t>(std::max(1.0f, default_path_limit * quality * quality * 256 / size));
}

/// Interleaves the bits of x and y.
std::uint32_t morton_code(int x, int y) {
    const auto spread = [](std::uint32_t v) {
        v = (v | v << 8) & 0x00ff00ff;
        v = (v | v << 4) & 0x0f0f0f0f;
        v = (v | v << 2) & 0x33333333;
        return (v | v << 1) & 0x55555555;
    };
    return spread(x) | spread(y) << 1;
}

Rgb captured(const Color& radiance) {
    return to_rgb((radiance > 0).select(radiance.min(max_captured_radiance), 0));
}

LightSums light_sample(const Color& reflected, const FirstSurface& surface) {
    // The floor keeps the specular light of a black surface.
    const Rgb light = captured(reflected),
              albedo = surface.distance < infinity ? to_rgb(surface.albedo + 1e-4f) : Rgb{};
    const float value = channel_sum(light), weight = channel_sum(albedo);
    return {light, albedo, weight > 0 ? value * value / weight : 0, 1};
}

/// Whether an edge that would look ragged runs between two texels.
bool is_edge_between(const ViewSums& a, const ViewSums& b) {
    const auto contrasts = [](float p, float q) { return std::abs(p - q) > 0.3f * (p + q); };
    const auto level = [](const ViewSums& v, const Rgb& sum) { return channel_sum(v.mean(sum)); };
    if (contrasts(level(a, a.emitted), level(b, b.emitted))) return true;
    if (!a.direct.met_surface() || !b.direct.met_surface()) return a.direct.met_surface() != b.direct.met_surface();
    if (contrasts(level(a, a.direct.albedo), level(b, b.direct.albedo))) return true;
    if (dot(a.normal, b.normal) < 0.7f * a.hits * b.hits) return true;
    // A shadow's edge, unless noise explains the step.
    const float p = a.direct.lighting(), q = b.direct.lighting();
    return contrasts(p, q) && (p - q) * (p - q) > 16 * (a.direct.variance() + b.direct.variance());
}

}  // namespace

CubeCapture::CubeCapture(const Tracer& tracer, const Vec3& position, CubeGrid grid, std::uint64_t seed, float error,
                         const CaptureLight& light)
    : tracer_(tracer),
      position_(to_eigen(position)),
      grid_(grid),
      seed_(seed),
      error_(error),
      light_(light),
      max_paths_(path_limit(grid.size, error)) {}

Stages CubeCapture::stages() {
    co_yield trace_all_views();
    if (light_.coarse == nullptr) co_yield trace_all_paths();
}

Stages CubeCapture::trace_all_views() {
    co_yield fill_stage(reflection_trace_stage, views_, grid_.texels(), views_per_task / views_this_round(),
                        [this](std::size_t i) { return trace_views(grid_.texel(i)); });
    for (round_ = 1; round_ < max_view_rounds; ++round_) {
        co_yield measure_flux();
        co_yield survey(&CubeCapture::texels_needing_views, views_per_task / views_this_round());
        if (!collect_jobs()) break;
        co_yield refine(views_, &CubeCapture::trace_views);
    }
}

Stages CubeCapture::trace_all_paths() {
    co_yield fill_stage(reflection_trace_stage, paths_, grid_.texels(), paths_per_task / paths_this_round(),
                        [this](std::size_t i) { return trace_paths(grid_.texel(i)); });
    co_yield measure_flux();
    if (flux_ == 0) co_return;  // A path through every texel has found no light, so the room is sealed.
    for (most_paths_ = paths_this_round(); most_paths_ + paths_this_round() <= 4 * max_paths_;
         most_paths_ += paths_this_round()) {
        co_yield survey(&CubeCapture::texels_needing_paths, paths_per_task / paths_this_round());
        if (!collect_jobs()) break;
        co_yield refine(paths_, &CubeCapture::trace_paths);
    }
}

CubeTexel CubeCapture::texel_of(std::size_t tile, int slot) const {
    const CubeTexel corner = CubeGrid{grid_.size / tile_size}.texel(tile);
    return {corner.face, corner.x * tile_size + slot % tile_size, corner.y * tile_size + slot / tile_size};
}

std::uint32_t CubeCapture::views_this_round() const {
    const std::uint32_t first = std::max(4, 2 * light_.scale);
    return std::min(first << 2 * round_, views_per_task);
}

std::uint32_t CubeCapture::paths_this_round() const {
    return std::clamp(most_paths_, light_.scale > 1 ? gathers_per_view : 1, paths_per_task);
}

/// A face shares one sequence, in Morton order, so that every square of texels is stratified as a whole and its errors
/// cancel under the filter (Ahmed and Wonka, "Screen-Space Blue-Noise Diffusion of Monte Carlo Sampling Error", 2020).
template <class Visit>
void CubeCapture::trace_texel(const CubeTexel& texel, std::uint32_t samples, Bounces bounces,
                              const Visit& visit) const {
    const std::uint64_t round = bounces != Bounces::all ? round_ : max_view_rounds + most_paths_;
    const std::uint64_t sequence = mix_seed(mix_seed(seed_, round), texel.face);
    const std::uint32_t first = morton_code(texel.x, texel.y) * samples;
    for (std::uint32_t i = 0; i < samples; ++i) {
        Sampler sampler(sequence, first + i);
        const Vector2 u = sampler.next_2d();
        const Ray ray{position_, to_eigen(grid_.direction(texel, u.x(), u.y()))};
        visit(ray, tracer_.trace_camera_ray(ray, sampler, bounces));
    }
}

ViewSums CubeCapture::trace_views(const CubeTexel& texel) const {
    if (light_.kept.keeps(grid_, texel)) {
        ViewSums kept{light_sample(Color::Zero(), {}), light_.kept.radiance(grid_, texel)};
        kept.peak = channel_sum(kept.emitted);
        return kept;
    }
    ViewSums sums;
    const bool is_lit_already = light_.coarse != nullptr && !light_.coarse->is_uneven(texel);
    const Color known = is_lit_already ? to_eigen(light_.coarse->direct(texel)) : Color::Zero();
    trace_texel(texel, views_this_round(), is_lit_already ? Bounces::unlit : Bounces::none,
                [&](const Ray& ray, const CameraSample& sample) {
                    ViewSums one{
                        light_sample(is_lit_already ? sample.surface.albedo * known : sample.direct, sample.surface),
                        captured(sample.emitted)};
                    one.peak = channel_sum(one.emitted + one.direct.reflected);
                    if (sample.surface.distance < infinity) {
                        one.normal = to_vec3(sample.surface.normal);
                        one.offset = to_vec3(ray.direction * sample.surface.distance);
                        one.hits = 1;
                    }
                    sums.add(one);
                });
    if (round_ == 0 && sums.hits < sums.direct.samples) sums.peak = std::max(sums.peak, scout_sky(texel));
    return sums;
}

/// The sky's peak within a texel, from look-ups closer together than the sky's own texels: rays could miss a small sun.
float CubeCapture::scout_sky(const CubeTexel& texel) const {
    const auto& image = tracer_.sky().image;
    const int across = image ? static_cast<int>(std::min(image->width, 1024u)) / grid_.size : 0;
    float peak = 0;
    for (int y = 0; y < across; ++y) {
        for (int x = 0; x < across; ++x) {
            const Vec3 direction = grid_.direction(texel, (x + 0.5f) / across, (y + 0.5f) / across);
            peak = std::max(peak, channel_sum(captured(tracer_.sky_radiance(to_eigen(direction)))));
        }
    }
    return peak;
}

LightSums CubeCapture::trace_paths(const CubeTexel& texel) const {
    LightSums sums;
    if (!views_[grid_.index(texel)].direct.met_surface()) return sums;
    if (light_.cache.map != nullptr) return gather_paths(texel);
    trace_texel(texel, paths_this_round(), Bounces::all, [&](const Ray&, const CameraSample& sample) {
        sums.add(light_sample(sample.indirect, sample.surface));
    });
    return sums;
}

LightSums CubeCapture::gather_paths(const CubeTexel& texel) const {
    const std::uint64_t sequence = mix_seed(mix_seed(seed_, max_view_rounds + most_paths_), texel.face);
    const std::uint32_t count = paths_this_round(), step = std::min(count, gathers_per_view),
                        first = morton_code(texel.x, texel.y) * count;
    const LitLevel level = LitLevel(tracer_).with(light_.cache);
    LightSums sums;
    for (std::uint32_t i = first; i < first + count; i += step) {
        const Vector2 u = Sampler(sequence + 1, i / step).next_2d();
        std::array<CameraSample, gathers_per_view> samples;
        trace_camera_path(level, {position_, to_eigen(grid_.direction(texel, u.x(), u.y()))}, {sequence, i},
                          Bounces::only, std::span(samples).first(step));
        for (std::uint32_t k = 0; k < step; ++k) sums.add(light_sample(samples[k].indirect, samples[k].surface));
    }
    return sums;
}

Stages CubeCapture::measure_flux() {
    std::vector<float> tile_fluxes;
    co_yield fill_stage(reflection_filter_stage, tile_fluxes, tiles(), 16, [this](std::size_t tile) {
        float flux = 0;
        for (int slot = 0; slot < tile_texels; ++slot) {
            const CubeTexel texel = texel_of(tile, slot);
            const ViewSums& view = views_[grid_.index(texel)];
            Rgb radiance = view.mean(view.emitted + view.direct.reflected);
            if (!paths_.empty()) radiance = radiance + paths_[grid_.index(texel)].reflected;  // Of one path.
            flux += channel_sum(radiance) * grid_.solid_angle(texel);
        }
        return flux;
    });
    flux_ = std::accumulate(tile_fluxes.begin(), tile_fluxes.end(), 0.0f);
}

/// Every edge gets a second round. Only a glint, or the rim of something small and bright, gets more: until the texel's
/// error in flux, which falls as n^(-3/4) for stratified samples of an edge, is a tenth of the target for the whole
/// sphere.
bool CubeCapture::needs_views(const CubeTexel& texel) const {
    if (light_.kept.keeps(grid_, texel)) return false;
    const ViewSums& own = views_[grid_.index(texel)];
    const auto neighbour = [&](int dx, int dy) -> const ViewSums& {
        return views_[grid_.wrapped_index(texel.face, texel.x + dx, texel.y + dy)];
    };
    const ViewSums &left = neighbour(-1, 0), &right = neighbour(1, 0), &up = neighbour(0, -1), &down = neighbour(0, 1);
    // An edge lies across the texel, or something thinner than a texel within it.
    if (round_ == 1 && light_.scale == 1 &&
        (is_edge_between(left, right) || is_edge_between(up, down) || is_edge_between(own, right) ||
         is_edge_between(own, down))) {
        return true;
    }

    float highest = 0, lowest = infinity;
    for (const ViewSums* view : {&own, &left, &right, &up, &down}) {
        highest = std::max(highest, view->peak);
        lowest = std::min(lowest, channel_sum(view->mean(view->emitted + view->direct.reflected)));
    }
    if (highest <= 1.001f * lowest) return false;
    const float root = std::sqrt(own.direct.samples);
    return (highest - lowest) * grid_.solid_angle(texel) > error_ / 10 * flux_ * root * std::sqrt(root);
}

CubeCapture::TexelMask CubeCapture::texels_needing_views(std::size_t tile) const {
    TexelMask mask;
    for (int slot = 0; slot < tile_texels; ++slot) mask[slot] = needs_views(texel_of(tile, slot));
    return mask;
}

/// A tile is about as wide as the filter, and is traced until its mean is within the error. One that has met no light
/// goes on, since its rare bright path may be yet to come.
CubeCapture::TexelMask CubeCapture::texels_needing_paths(std::size_t tile) const {
    TexelMask surfaces;
    LightSums indirect;
    float seen = 0, albedo = 0;
    for (int slot = 0; slot < tile_texels; ++slot) {
        const std::size_t index = grid_.index(texel_of(tile, slot));
        const ViewSums& view = views_[index];
        if (!view.direct.met_surface()) continue;
        surfaces.set(slot);
        indirect.add(paths_[index]);
        seen += channel_sum(view.mean(view.direct.reflected + view.emitted));
        albedo += channel_sum(view.mean(view.direct.albedo));
    }
    if (!indirect.met_surface()) return surfaces;
    const float noise = std::sqrt(indirect.variance()) * albedo, total = seen + indirect.lighting() * albedo;
    // Past the limit, only a tile that would stay blotchy goes on.
    // A coarse tile is wider than the filter, and so has to be more exact.
    const float target =
        (most_paths_ < max_paths_ ? error_ / 2 : 6 * error_) / (light_.scale > 1 ? 2 * light_.scale : 1);
    return noise < target * total ? TexelMask() : surfaces;
}

Stage CubeCapture::survey(TexelMask (CubeCapture::*choose)(std::size_t) const, std::uint32_t texels_per_job) {
    tile_jobs_.resize(tiles());
    const auto run = [this, choose, texels_per_job](std::size_t tile) {
        const TexelMask chosen = (this->*choose)(tile);
        std::vector<Job> jobs;
        std::uint32_t count = 0;
        for (int slot = 0; slot < tile_texels; ++slot) {
            if (!chosen[slot]) continue;
            if (count++ % texels_per_job == 0) jobs.push_back({tile});
            jobs.back().texels.set(slot);
        }
        return items_to_bytes(jobs);
    };
    const auto accept = [this](std::size_t tile, std::span<const std::byte> result) {
        tile_jobs_[tile] = bytes_to_items<Job>(result);
    };
    return {reflection_filter_stage, tiles(), run, accept};
}

bool CubeCapture::collect_jobs() {
    jobs_.clear();
    for (const std::vector<Job>& jobs : tile_jobs_) jobs_.insert(jobs_.end(), jobs.begin(), jobs.end());
    return !jobs_.empty();
}

/// No two jobs share a texel, so the order in which their results are added cannot change a sum.
template <class Sums>
Stage CubeCapture::refine(std::vector<Sums>& sums, Sums (CubeCapture::*trace)(const CubeTexel&) const) {
    const auto for_each_texel = [this](std::size_t job, const auto& visit) {
        for (int slot = 0; slot < tile_texels; ++slot) {
            if (jobs_[job].texels[slot]) visit(texel_of(jobs_[job].tile, slot));
        }
    };
    const auto run = [this, for_each_texel, trace](std::size_t job) {
        std::vector<Sums> traced;
        for_each_texel(job, [&](const CubeTexel& texel) { traced.push_back((this->*trace)(texel)); });
        return items_to_bytes(traced);
    };
    const auto accept = [this, for_each_texel, &sums](std::size_t job, std::span<const std::byte> result) {
        const std::vector<Sums> traced = bytes_to_items<Sums>(result);
        auto next = traced.begin();
        for_each_texel(job, [&](const CubeTexel& texel) { sums[grid_.index(texel)].add(*next++); });
    };
    return {reflection_trace_stage, jobs_.size(), run, accept};
}

}  // namespace libprobe::bake
