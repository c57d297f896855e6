/// Images on the GPU, as shaders/skin.frag and pores.glsl read them.
#pragma once

#include "app/render/gl.hpp"
#include "engine/output/maps/micro_look.hpp"

namespace sinew {

/// For shaders/kernels.glsl.
void setCurves(const GlProgram& program, const MicroCurves& curves);

/// With `channels` interleaved, and averaged down until neither side is over `largest`.
[[nodiscard]] Grid<float> readReduced(ImageReader& image, int channels, int largest);

/// An image that lies on the UVs.
class ImageTexture : public GlObject {
public:
    /// A colour's whole numbers are taken as sRGB. A cutout is the image's alpha, or else its red.
    enum class Use { Colour, Normals, Red, Green, Alpha, Cutout };

    ImageTexture(ImageReader& image, Use use);

    bool holdsFloats;
    bool holdsNormals = false;  ///< where those were asked for; otherwise it is a bump map
    float luminance = 0;        ///< the mean of a colour, linear
};

class HeightTexture {
public:
    explicit HeightTexture(std::shared_ptr<const Grid<float>> map);

    /// Binds it. `texel` is the side of one of its texels on the skin [m].
    void use(const GlProgram& program, const MicroLook& look, double texel);

private:
    void upload(const Grid<float>& heights) const;

    std::shared_ptr<const Grid<float>> waiting_;  ///< until a view is near enough to sample it
    Vec2f texels_;
    float mean_;
    GlObject texture_{GlObject::Kind::Texture};
    GlObject gainTable_{GlObject::Kind::Texture};
    Grid<float> sample_;  ///< its middle, on which the gains are measured
    float unit_ = 1;      ///< the height that the texture holds as 1
    float slopeVariance_ = 0;
    Vec4f resolvedShares_ = Vec4f::Zero();
    std::tuple<std::vector<Vec2f>, std::vector<Vec2f>, double> gainInputs_;
    Vec2f gainRange_ = Vec2f::Zero();
};

}  // namespace sinew
