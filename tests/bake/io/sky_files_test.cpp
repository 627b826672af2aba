#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfOutputFile.h>
#include <ImfStandardAttributes.h>

#include "bake/settings/settings_files.hpp"
#include "support/catch.hpp"

using namespace libprobe;
using namespace libprobe::test;

namespace {

class SkyFiles : public SettingsFiles {
protected:
    static constexpr const char* settings = R"({"sky": {"image": "sky"}})";

    [[nodiscard]] std::vector<Rgb> texels() const { return load(settings).sky.image->texels; }

    /// One texel, stored as (2, 1, 0.5).
    void write_radiance(const std::string& variables, const std::string& resolution = "-Y 1 +X 1") const {
        folder.write("sky", "#?RADIANCE\n" + variables + "\n\n" + resolution + "\n\x80\x40\x20\x82");
    }

    void write_exr(Imf::Header header, const std::vector<Rgb>& stored) const {
        Imf::FrameBuffer frame;
        for (const auto& [name, first] : {std::pair("R", &stored[0].r), {"G", &stored[0].g}, {"B", &stored[0].b}}) {
            header.channels().insert(name, Imf::Channel(Imf::FLOAT));
            frame.insert(name, Imf::Slice::Make(Imf::FLOAT, first, header.dataWindow(), sizeof(Rgb)));
        }
        Imf::OutputFile file(path_text(folder / "sky").c_str(), header, 0);
        file.setFrameBuffer(frame);
        file.writePixels(header.dataWindow().size().y + 1);
    }

    [[nodiscard]] bool shows(const Rgb& expected) const {
        const Rgb found = texels().at(0);
        return all_near({{found.r, found.g, found.b}}, {{expected.r, expected.g, expected.b}}, 2e-3f);
    }
};

}  // namespace

TEST_CASE_METHOD(SkyFiles, "a Radiance sky has its exposures undone and its primaries converted") {
    write_radiance("FORMAT=32-bit_rle_rgbe\nEXPOSURE=8\n# EXPOSURE=3\nEXPOSURE= 5e-1\nCOLORCORR=1 0.5 0.25");
    CHECK(texels() == std::vector{Rgb{0.5f, 0.5f, 0.5f}});
    write_radiance("PRIMARIES=0 0 0 0 0 0 0 0");
    CHECK(texels() == std::vector{Rgb{2, 1, 0.5f}});
    // Rec. 2020, by the matrix of ITU-R BT.2407.
    write_radiance("PRIMARIES=0.708 0.292 0.170 0.797 0.131 0.046 0.3127 0.3290");
    CHECK(shows({2 * 1.6605f - 0.5876f - 0.0364f, -2 * 0.1246f + 1.1329f - 0.0042f, -2 * 0.0182f - 0.1006f + 0.5594f}));

    for (const char* line : {"EXPOSURE=0", "EXPOSURE=bright", "FORMAT=32-bit_rle_xyze"}) {
        write_radiance(line);
        CHECK_THAT(refusal(settings), ContainsSubstring(line));
    }
    write_radiance("EXPOSURE=1", "+Y 1 +X 1");
    CHECK_THAT(refusal(settings), ContainsSubstring("+Y 1 +X 1"));
    write_radiance("EXPOSURE=1", "-Y 1 +X 16385");
    CHECK_THAT(refusal(settings), ContainsSubstring("over the limit"));
}

TEST_CASE_METHOD(SkyFiles, "an OpenEXR sky is its display window") {
    // The stored row starts left of the picture, and covers only its lower left texel.
    write_exr({Imath::Box2i({10, 20}, {11, 21}), Imath::Box2i({9, 21}, {10, 21})}, {{1, 1, 1}, {2, 2, 2}});
    CHECK(texels() == std::vector<Rgb>{{}, {}, {2, 2, 2}, {}});
    CHECK(load(settings).sky.image->width == 2);
}

TEST_CASE_METHOD(SkyFiles, "an OpenEXR sky is converted from its chromaticities") {
    Imf::Header header(1, 1);
    // ACEScg, whose white is not that of Rec. 709.
    Imf::addChromaticities(header, {{0.713f, 0.293f}, {0.165f, 0.83f}, {0.128f, 0.044f}, {0.32168f, 0.33767f}});
    write_exr(header, {{1, 1, 1}});
    CHECK(shows({1, 1, 1}));
    write_exr(header, {{0.6131f, 0.0702f, 0.0206f}});
    CHECK(shows({1, 0, 0}));

    Imf::addChromaticities(header, {{1, 0}, {0, 1}, {0, 0}, {1.0f / 3, 1.0f / 3}});
    write_exr(header, {{0.9505f, 1, 1.089f}});  // The XYZ of D65.
    CHECK(shows({1, 1, 1}));

    Imf::addChromaticities(header, {{0, 0}, {0, 0}, {0, 0}, {0, 0}});
    write_exr(header, {{1, 1, 1}});
    CHECK_THAT(refusal(settings), ContainsSubstring("chromaticities"));
    Imf::addEnvmap(header, Imf::ENVMAP_CUBE);
    write_exr(header, {{1, 1, 1}});
    CHECK_THAT(refusal(settings), ContainsSubstring("cube map"));
}
