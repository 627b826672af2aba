#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>
#include <stb_image.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <string>

#include "io/fail.hpp"
#include "io/images.hpp"

namespace libprobe::bake {
namespace {

/// Feeds stb, which takes the end of a file for endless zeros: it accepts a truncated image or, in some versions,
/// decodes runs of length 0 for ever. This notes the overrun, and goes on with bytes that end any header or run.
struct RadianceStream {
    ByteView rest;
    bool overrun = false;

    static int read(void* self, char* data, int size) {
        auto& stream = *static_cast<RadianceStream*>(self);
        if (stream.rest.empty()) {
            stream.overrun = true;
            std::memset(data, '\n', size);
            return size;
        }
        const std::size_t count = std::min<std::size_t>(size, stream.rest.size());
        std::memcpy(data, stream.rest.data(), count);
        stream.rest = stream.rest.subspan(count);
        return static_cast<int>(count);
    }
    static int at_end(void* self) { return static_cast<RadianceStream*>(self)->overrun ? 1 : 0; }
};

SkyImage decode_radiance(ByteView file) {
    check_image_size(image_size(file));
    RadianceStream stream{file};
    const stbi_io_callbacks callbacks{RadianceStream::read, [](void*, int) {}, RadianceStream::at_end};
    int width = 0, height = 0, channels = 0;
    const std::unique_ptr<float, void (*)(void*)> values(
        stbi_loadf_from_callbacks(&callbacks, &stream, &width, &height, &channels, 3), stbi_image_free);
    if (!values || stream.overrun) fail("is a truncated or damaged Radiance image");

    SkyImage image{static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
    image.texels.resize(std::size_t{image.width} * image.height);
    std::memcpy(static_cast<void*>(image.texels.data()), values.get(), sizeof(Rgb) * image.texels.size());
    return image;
}

Imf::FrameBuffer rgb_frame(const Rgb* texels, const Imath::Box2i& window, const char* red = "R") {
    Imf::FrameBuffer frame;
    frame.insert(red, Imf::Slice::Make(Imf::FLOAT, &texels->r, window, sizeof(Rgb)));
    frame.insert("G", Imf::Slice::Make(Imf::FLOAT, &texels->g, window, sizeof(Rgb)));
    frame.insert("B", Imf::Slice::Make(Imf::FLOAT, &texels->b, window, sizeof(Rgb)));
    return frame;
}

SkyImage decode_exr(ByteView file) {
    Imf::StdISStream stream;
    stream.str(std::string(as_text(file)));
    Imf::InputFile input(stream, 0);
    const Imath::Box2i window = input.header().dataWindow();
    const ImageSize size{static_cast<std::uint64_t>(std::int64_t{window.max.x} - window.min.x + 1),
                         static_cast<std::uint64_t>(std::int64_t{window.max.y} - window.min.y + 1)};
    check_image_size(size);

    const auto has = [&](const char* name) { return input.header().channels().findChannel(name) != nullptr; };
    const bool grey = has("Y") && !has("RY") && !has("R");
    if (!grey && !(has("R") && has("G") && has("B"))) fail("has no R, G and B channels. Save it as one RGB layer.");

    SkyImage image{static_cast<std::uint32_t>(size.width), static_cast<std::uint32_t>(size.height)};
    image.texels.resize(size.width * size.height);
    input.setFrameBuffer(rgb_frame(image.texels.data(), window, grey ? "Y" : "R"));
    input.readPixels(window.min.y, window.max.y);
    if (grey) {
        for (Rgb& texel : image.texels) texel.g = texel.b = texel.r;
    }
    return image;
}

}  // namespace

SkyImage decode_hdr_image(ByteView file) {
    if (as_text(file).starts_with("#?")) return decode_radiance(file);
    if (!as_text(file).starts_with("v/1\x01")) fail("is neither a Radiance .hdr nor an OpenEXR image");
    try {
        return decode_exr(file);
    } catch (const Error&) {
        throw;
    } catch (const std::exception& error) {
        fail("is a damaged OpenEXR image: {}", error.what());
    }
}

std::vector<std::byte> encode_exr(std::uint32_t width, std::uint32_t height, std::span<const Rgb> texels) {
    Imf::Header header(static_cast<int>(width), static_cast<int>(height));
    for (const char* channel : {"R", "G", "B"}) header.channels().insert(channel, Imf::Channel(Imf::FLOAT));
    Imf::StdOSStream stream;
    {
        Imf::OutputFile output(stream, header, 0);  // Completes the file when it is destroyed.
        output.setFrameBuffer(rgb_frame(texels.data(), header.dataWindow()));
        output.writePixels(static_cast<int>(height));
    }
    const std::string file = stream.str();
    const auto bytes = std::as_bytes(std::span(file));
    return {bytes.begin(), bytes.end()};
}

}  // namespace libprobe::bake
