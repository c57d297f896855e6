#include "app/cli/shots/picture.hpp"

#include <stb_truetype.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>

#include "engine/core/error.hpp"
#include "engine/core/files.hpp"

namespace sinew {
namespace {

std::vector<int> codePoints(std::string_view utf8) {
    std::vector<int> letters;
    for (const unsigned char byte : utf8) {
        const int marks = std::countl_one(byte);
        if (marks == 1 && !letters.empty())
            letters.back() = (letters.back() & 0x7FFF) << 6 | (byte & 0x3F);
        else
            letters.push_back(std::max(byte & (0x7F >> marks), marks == 0 ? ' ' : 0));
    }
    return letters;
}

}  // namespace

void Picture::dim(int left, int top, int right, int bottom) {
    for (int y = std::max(top, 0); y < std::min(bottom, height); ++y)
        for (int i = 3 * std::max(left, 0); i < 3 * std::min(right, width); ++i) rgb[3 * y * width + i] *= 0.4F;
}

Typeface::Typeface() : file_(readBytes(SINEW_TEXT_FONT, 100)), font_(std::make_shared<stbtt_fontinfo>()) {
    if (stbtt_InitFont(font_.get(), reinterpret_cast<const unsigned char*>(file_.data()), 0) == 0)
        throw Error("{}: is not a font. Install fonts-inter again.", SINEW_TEXT_FONT);
}

float Typeface::advance(int letter, float size) const {
    int units = 0;
    stbtt_GetCodepointHMetrics(font_.get(), letter >= '0' && letter <= '9' ? '0' : letter, &units, nullptr);
    return static_cast<float>(units) * stbtt_ScaleForMappingEmToPixels(font_.get(), size);
}

float Typeface::width(std::string_view text, float size) const {
    float total = 0;
    for (const int letter : codePoints(text)) total += advance(letter, size);
    return total;
}

std::string Typeface::shortened(std::string_view text, float size, float room) const {
    std::string line(text.substr(0, 400));
    if (width(line, size) <= room) return line;
    while (!line.empty() && width(line + "…", size) > room) line.pop_back();
    return line + "…";
}

void Typeface::draw(std::string_view text, float left, float baseline, float size, float grey, Picture& picture) const {
    const float scale = stbtt_ScaleForMappingEmToPixels(font_.get(), size);
    for (const int letter : codePoints(text)) {
        int own = 0;
        stbtt_GetCodepointHMetrics(font_.get(), letter, &own, nullptr);
        const float start = left + (advance(letter, size) - static_cast<float>(own) * scale) / 2;
        left += advance(letter, size);
        int columns = 0;
        int rows = 0;
        int dx = 0;
        int dy = 0;
        unsigned char* cover = stbtt_GetCodepointBitmapSubpixel(font_.get(), scale, scale, start - std::floor(start), 0,
                                                                letter, &columns, &rows, &dx, &dy);
        for (int i = 0; i < columns * rows; ++i) {
            const int x = static_cast<int>(std::floor(start)) + dx + i % columns;
            const int y = static_cast<int>(baseline) + dy + i / columns;
            if (x < 0 || y < 0 || x >= picture.width || y >= picture.height) continue;
            for (float& value : std::span(picture.rgb).subspan(std::size_t{3} * (y * picture.width + x), 3))
                value = std::lerp(value, grey, static_cast<float>(cover[i]) / 255);
        }
        stbtt_FreeBitmap(cover, nullptr);
    }
}

}  // namespace sinew
