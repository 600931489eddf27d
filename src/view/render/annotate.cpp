#include "view/render/annotate.hpp"

#include <stb_truetype.h>

#include <bit>

#include "core/embedded.hpp"
#include "view/render/legend.hpp"
#include "view/render/palette.hpp"

namespace throng {

std::span<const EmbeddedFile> view_fonts();

namespace {

using Pixel = glm::ivec2;

constexpr int kEdgeGap = 12;  // pixels, as are the next three
constexpr int kPadding = 10;
constexpr int kLineHeight = 19;
constexpr int kLegendWidth = 230;
constexpr Colour kCard = rgb(0xffffff).with_opacity(0.88F);

/// Of well-formed UTF-8.
std::vector<int> code_points(std::string_view text) {
    std::vector<int> points;
    for (const unsigned char byte : text) {
        if (byte >> 6U == 2 && !points.empty()) {
            points.back() = (points.back() & 0x7fff) << 6 | (byte & 0x3f);
        } else {
            points.push_back(byte & (0x7f >> std::countl_one(byte)));
        }
    }
    return points;
}

class TextPainter {
public:
    explicit TextPainter(Picture& picture) : picture_(&picture) {
        const std::string_view file = find_embedded(view_fonts(), "Inter-Regular.otf");
        if (stbtt_InitFont(&font_, reinterpret_cast<const unsigned char*>(file.data()), 0) == 0) {
            throw std::runtime_error("the built-in font cannot be read");
        }
        scale_ = stbtt_ScaleForMappingEmToPixels(&font_, 13);
    }

    Pixel size() const { return picture_->size; }

    void box(Pixel corner, Pixel size, Colour colour, float rounding = 0) const {
        for (int y = 0; y < size.y; ++y) {
            for (int x = 0; x < size.x; ++x) {
                const Vec2 beyond =
                    glm::abs(Vec2(x, y) + 0.5F - Vec2(size) / 2.0F) - Vec2(size) / 2.0F + rounding;
                const float outside = glm::length(glm::max(beyond, 0.0F)) - rounding;
                dab(corner + Pixel(x, y), colour, rounding > 0 ? std::clamp(0.5F - outside, 0.0F, 1.0F) : 1);
            }
        }
    }

    int width_of(std::string_view text) const {
        float width = 0;
        for (const int point : code_points(text)) width += advance_of(point);
        return static_cast<int>(std::ceil(width));
    }

    /// `corner` is the top left of a line kLineHeight high.
    void write(Pixel corner, std::string_view text) const {
        constexpr int kBaseline = 14;
        float x = 0;
        for (const int point : code_points(text)) {
            Pixel size;
            Pixel offset;
            unsigned char* glyph = stbtt_GetCodepointBitmapSubpixel(
                &font_, scale_, scale_, x - std::floor(x), 0, point, &size.x, &size.y, &offset.x, &offset.y);
            for (int i = 0; glyph != nullptr && i < size.x * size.y; ++i) {
                dab(corner + offset + Pixel(static_cast<int>(x) + i % size.x, kBaseline + i / size.x),
                    paint::kInk, glyph[i] / 255.0F);
            }
            stbtt_FreeBitmap(glyph, nullptr);
            x += advance_of(point);
        }
    }

private:
    float advance_of(int point) const {
        int advance = 0;
        stbtt_GetCodepointHMetrics(&font_, point, &advance, nullptr);
        return advance * scale_;
    }

    void dab(Pixel at, Colour colour, float cover) const {
        if (at.x < 0 || at.y < 0 || at.x >= size().x || at.y >= size().y) return;
        picture_->at(at) = blend(picture_->at(at), colour.with_opacity(1), cover * colour.a / 255);
    }

    Picture* picture_;
    stbtt_fontinfo font_{};
    float scale_ = 0;
};

void add_scale_bar(const TextPainter& pen, const Camera& camera) {
    const ScaleBar bar = scale_bar(camera, 160);
    const int length = static_cast<int>(std::round(bar.pixels));
    const Pixel size{length + pen.width_of(bar.label) + 3 * kPadding, kLineHeight + 6};
    const Pixel corner{kEdgeGap, pen.size().y - kEdgeGap - size.y};
    pen.box(corner, size, kCard, 5);
    pen.box(corner + Pixel(kPadding, 15), {length, 2}, paint::kInk);
    for (const int x : {0, length - 2}) pen.box(corner + Pixel(kPadding + x, 8), {2, 7}, paint::kInk);
    pen.write(corner + Pixel(length + 2 * kPadding, 3), bar.label);
}

void add_attribution(const TextPainter& pen, std::string_view text) {
    const Pixel size{pen.width_of(text) + 2 * kPadding, kLineHeight + 6};
    const Pixel corner = pen.size() - size - kEdgeGap;
    pen.box(corner, size, kCard, 5);
    pen.write(corner + Pixel(kPadding, 3), text);
}

void add_ramp(const TextPainter& pen, Pixel corner, std::span<const Legend::Entry> stops) {
    constexpr int kInset = 6;  // for the first and the last label
    constexpr int kLength = kLegendWidth - 2 * (kPadding + kInset);
    const int spans = static_cast<int>(stops.size()) - 1;
    for (int x = 0; x < kLength; ++x) {
        const int span = x * spans / kLength;
        const float share = static_cast<float>(x * spans % kLength) / kLength;
        pen.box(corner + Pixel(kInset + x, 4), {1, 12},
                blend(stops[span].colour, stops[span + 1].colour, share));
    }
    for (int i = 0; i <= spans; ++i) {
        pen.write(
            corner + Pixel(kInset + i * kLength / spans - pen.width_of(stops[i].label) / 2, kLineHeight),
            stops[i].label);
    }
}

/// Returns its height.
int add_legend(const TextPainter& pen, int top, const Legend& legend) {
    const int entries = static_cast<int>(legend.entries.size());
    const int lines = 1 + (legend.ramp ? 2 : (entries + 1) / 2);
    const Pixel size{kLegendWidth, lines * kLineHeight + kPadding + 2};
    const Pixel corner{pen.size().x - kEdgeGap - size.x, top};
    pen.box(corner, size, kCard, 5);
    const Pixel title = corner + Pixel(kPadding, kPadding / 2 + 1);
    pen.write(title, legend.title);
    if (legend.ramp) add_ramp(pen, title + Pixel(0, kLineHeight), legend.entries);
    for (int i = 0; i < entries && !legend.ramp; ++i) {
        const Pixel place = title + Pixel(i % 2 * (kLegendWidth / 2 - kPadding), (1 + i / 2) * kLineHeight);
        pen.box(place + Pixel(0, 3), Pixel(13), paint::kKerb, 3);
        pen.box(place + Pixel(1, 4), Pixel(11), legend.entries[i].colour, 2);
        pen.write(place + Pixel(19, 0), legend.entries[i].label);
    }
    return size.y;
}

}  // namespace

void annotate(Picture& picture, const Frame& frame, const Camera& camera, const ViewOptions& options) {
    const TextPainter pen(picture);
    if (!camera.eye) add_scale_bar(pen, camera);
    if (!frame.world.map->attribution.empty()) add_attribution(pen, frame.world.map->attribution);
    int top = kEdgeGap;
    for (const Legend& legend : legends_of(frame, options))
        top += add_legend(pen, top, legend) + kEdgeGap / 2;
}

}  // namespace throng
