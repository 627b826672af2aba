#include "binding.hpp"
#include "libprobe/runtime/gpu.hpp"
#include "libprobe/runtime/probe_stream.hpp"

using namespace libprobe;
using namespace libprobe::c_api;

struct libprobe_stream {
    runtime::ProbeStream stream;
};

struct libprobe_gpu_mirror {
    runtime::GpuMirror mirror;
    std::vector<std::size_t> ranges;
};

libprobe_status libprobe_stream_open_file(const char* path, uint32_t flags, libprobe_stream** stream, char* message,
                                          size_t message_size) {
    return load_handle(
        path != nullptr, flags, stream, {message, message_size},
        [&](const runtime::LoadOptions& options) { return runtime::ProbeStream::open(path_of(path), options); });
}

libprobe_status libprobe_stream_open(libprobe_read read, void* user, uint64_t file_size, uint32_t flags,
                                     libprobe_stream** stream, char* message, size_t message_size) {
    const auto read_bytes = [read, user](std::uint64_t offset, std::span<std::byte> bytes) {
        return read(user, offset, bytes.data(), bytes.size()) != 0;
    };
    return load_handle(read != nullptr, flags, stream, {message, message_size},
                       [&](const runtime::LoadOptions& options) {
                           return runtime::ProbeStream::open(read_bytes, file_size, options);
                       });
}

libprobe_status libprobe_stream_update(libprobe_stream* stream, const libprobe_stream_request* request,
                                       libprobe_stream_status* status, char* message, size_t message_size) {
    const Reporter report{message, message_size};
    if (!stream || !is_whole(request) || (status && !is_whole(status)))
        return report(LIBPROBE_INVALID_ARGUMENT, "the stream or the request is null, or a struct's size is not set");
    const auto limit = [](std::uint64_t value) {
        return value == 0 ? SIZE_MAX : static_cast<std::size_t>(std::min<std::uint64_t>(value, SIZE_MAX));
    };
    const runtime::StreamRequest wanted{from_c(request->position), request->radius, limit(request->max_bytes),
                                        limit(request->max_loads)};
    return attempt(
        report, [&] { return stream->stream.update(wanted); },
        [&](const runtime::StreamStatus& done) {
            if (!status) return;
            *status = {status->size,
                       static_cast<std::uint32_t>(done.loaded),
                       static_cast<std::uint32_t>(done.dropped),
                       static_cast<std::uint32_t>(done.pending),
                       done.resident_regions,
                       done.resident_bytes};
        });
}

libprobe_status libprobe_stream_set(const libprobe_stream* stream, libprobe_set** set) try {
    if (!stream || !set) return LIBPROBE_INVALID_ARGUMENT;
    *set = new libprobe_set{stream->stream.probes()};
    return LIBPROBE_OK;
} catch (const std::exception&) {
    return LIBPROBE_OUT_OF_MEMORY;
}

void libprobe_stream_free(libprobe_stream* stream) {
    delete stream;
}

libprobe_status libprobe_gpu_mirror_create(libprobe_gpu_mirror** mirror) try {
    if (!mirror) return LIBPROBE_INVALID_ARGUMENT;
    *mirror = new libprobe_gpu_mirror;
    return LIBPROBE_OK;
} catch (const std::exception&) {
    return LIBPROBE_OUT_OF_MEMORY;
}

libprobe_status libprobe_gpu_mirror_update(libprobe_gpu_mirror* mirror, const libprobe_set* set,
                                           libprobe_gpu_update* update) try {
    if (!mirror || !set || !is_whole(update)) return LIBPROBE_INVALID_ARGUMENT;
    mirror->ranges.clear();
    for (const auto& [first, count] : mirror->mirror.update(set->probes))
        mirror->ranges.insert(mirror->ranges.end(), {4 * first, 4 * count});
    const std::span<const runtime::GpuRow> rows = mirror->mirror.rows();
    *update = {update->size, rows.front().data(), 4 * rows.size(), mirror->ranges.data(), mirror->ranges.size() / 2};
    return LIBPROBE_OK;
} catch (const std::exception&) {
    return LIBPROBE_OUT_OF_MEMORY;
}

void libprobe_gpu_mirror_free(libprobe_gpu_mirror* mirror) {
    delete mirror;
}
