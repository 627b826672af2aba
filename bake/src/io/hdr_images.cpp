#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfStandardAttributes.h>
#include <ImfStdIO.h>

#include <algorithm>
#include <string>

#include "io/fail.hpp"
#include "io/images.hpp"
#include "io/memory.hpp"
#include "io/primaries.hpp"
#include "io/radiance_image.hpp"

namespace libprobe::bake {
namespace {

Imf::FrameBuffer rgb_frame(const Rgb* texels, const Imath::Box2i& window, const char* red = "R") {
    Imf::FrameBuffer frame;
    frame.insert(red, Imf::Slice::Make(Imf::FLOAT, &texels->r, window, sizeof(Rgb)));
    frame.insert("G", Imf::Slice::Make(Imf::FLOAT, &texels->g, window, sizeof(Rgb)));
    frame.insert("B", Imf::Slice::Make(Imf::FLOAT, &texels->b, window, sizeof(Rgb)));
    return frame;
}

SkyImage black_image(const Imath::Box2i& window) {
    const ImageSize size{static_cast<std::uint64_t>(std::int64_t{window.max.x} - window.min.x + 1),
                         static_cast<std::uint64_t>(std::int64_t{window.max.y} - window.min.y + 1)};
    check_image_size(size);
    require_memory(sizeof(Rgb) * size.width * size.height, "the image", "Scale it down.");
    return {static_cast<std::uint32_t>(size.width), static_cast<std::uint32_t>(size.height),
            std::vector<Rgb>(size.width * size.height)};
}

/// The picture is the display window. What the data window holds beyond it is overscan, and what it lacks is black.
SkyImage displayed(const SkyImage& stored, const Imath::Box2i& data, const Imath::Box2i& display) {
    SkyImage image = black_image(display);
    for (int y = std::max(data.min.y, display.min.y); y <= std::min(data.max.y, display.max.y); ++y) {
        for (int x = std::max(data.min.x, display.min.x); x <= std::min(data.max.x, display.max.x); ++x) {
            image.texels[std::size_t{image.width} * (y - display.min.y) + (x - display.min.x)] =
                stored.texels[std::size_t{stored.width} * (y - data.min.y) + (x - data.min.x)];
        }
    }
    return image;
}

SkyImage decode_exr(ByteView file) {
    Imf::StdISStream stream;
    stream.str(std::string(as_text(file)));
    Imf::InputFile input(stream, 0);
    const Imf::Header& header = input.header();
    if (Imf::hasEnvmap(header) && Imf::envmap(header) == Imf::ENVMAP_CUBE)
        fail("is a cube map, as its envmap attribute says. Save it as an equirectangular panorama.");
    const auto has = [&](const char* name) { return header.channels().findChannel(name) != nullptr; };
    const bool grey = has("Y") && !has("RY") && !has("R");
    if (!grey && !(has("R") && has("G") && has("B"))) fail("has no R, G and B channels. Save it as one RGB layer.");

    const Imath::Box2i window = header.dataWindow();
    SkyImage image = black_image(window);
    input.setFrameBuffer(rgb_frame(image.texels.data(), window, grey ? "Y" : "R"));
    input.readPixels(window.min.y, window.max.y);
    if (grey) {
        for (Rgb& texel : image.texels) texel.g = texel.b = texel.r;
    } else if (Imf::hasChromaticities(header)) {
        const Imf::Chromaticities& c = Imf::chromaticities(header);
        convert_to_rec709(image.texels,
                          {c.red.x, c.red.y, c.green.x, c.green.y, c.blue.x, c.blue.y, c.white.x, c.white.y});
    }
    if (window == header.displayWindow()) return image;
    return displayed(image, window, header.displayWindow());
}

}  // namespace

SkyImage decode_hdr_image(ByteView file) {
    if (as_text(file).starts_with("#?")) return decode_radiance(file);
    if (!as_text(file).starts_with("v/1\x01")) fail("is neither a Radiance .hdr nor an OpenEXR image");
    try {
        return decode_exr(file);
    } catch (const Error&) {
        throw;
    } catch (const std::bad_alloc&) {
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
