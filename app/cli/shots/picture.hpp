/// Lettering on finished pictures, without OpenGL. Lengths are in pixels, from the top left.
#pragma once

#include <memory>
#include <string>
#include <vector>

struct stbtt_fontinfo;

namespace sinew {

struct Picture {
    int width = 0;
    int height = 0;
    std::vector<float> rgb;

    /// Darkens a rectangle, so that lettering shows on it.
    void dim(int left, int top, int right, int bottom);
};

class Typeface {
public:
    Typeface();

    /// All digits are equally wide, so that a running number stays in place.
    [[nodiscard]] float width(std::string_view text, float size) const;
    /// What does not fit gives way to an ellipsis.
    [[nodiscard]] std::string shortened(std::string_view text, float size, float room) const;
    void draw(std::string_view text, float left, float baseline, float size, float grey, Picture& picture) const;

private:
    [[nodiscard]] float advance(int letter, float size) const;

    std::string file_;
    std::shared_ptr<stbtt_fontinfo> font_;
};

}  // namespace sinew
