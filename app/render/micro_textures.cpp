#include "app/render/micro_textures.hpp"

#include <utility>

#include "solvers/detail/slopes.hpp"

namespace sinew {
namespace {

constexpr GLenum kSpareUnit = GL_TEXTURE7;

void finishMipmaps() {
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glActiveTexture(GL_TEXTURE0);
}

/// The variance along one axis of the slopes, once they are averaged over squares of `side` texels.
float slopeVarianceOver(const Grid<float>& heights, int side) {
    double squares = 0;
    int boxes = 0;
    for (int top = 1; top + side < heights.height; top += side) {
        for (int left = 1; left + side < heights.width; left += side, ++boxes) {
            Vec2f sum = Vec2f::Zero();
            for (int y = top; y < top + side; ++y)
                for (int x = left; x < left + side; ++x)
                    sum +=
                        Vec2f(heights.at(x + 1, y) - heights.at(x - 1, y), heights.at(x, y + 1) - heights.at(x, y - 1));
            squares += (sum / static_cast<float>(2 * side * side)).squaredNorm();
        }
    }
    return static_cast<float>(squares / (2 * std::max(boxes, 1)));
}

}  // namespace

void setCurves(const GlProgram& program, const MicroCurves& curves) {
    program.set("alphaKnots", curves.alpha);
    program.set("sigmaKnots", curves.sigma);
    program.set("alphaKnotCount", count(curves.alpha));
    program.set("sigmaKnotCount", count(curves.sigma));
}

Grid<float> readReduced(ImageReader& image, int channels, int largest) {
    const int factor = (std::max(image.width, image.height) - 1) / largest + 1;
    const int columns = (image.width - 1) / factor + 1;
    Grid<float> reduced(columns * channels, (image.height - 1) / factor + 1);
    if (factor == 1) {
        image.read(channels, reduced.cells);
        return reduced;
    }
    Grid<float> rows;
    for (int top = 0; top < image.height; top += rows.height) {
        rows.reshape(image.width * channels, std::min(64 * factor, image.height - top));
        image.read(channels, rows.cells);
        for (int y = 0; y < (rows.height + factor - 1) / factor * factor; ++y)
            for (int x = 0; x < columns * factor; ++x)
                for (int c = 0; c < channels; ++c)
                    reduced.at(x / factor * channels + c, (top + y) / factor) +=
                        rows.at(std::min(x, image.width - 1) * channels + c, std::min(y, rows.height - 1)) /
                        static_cast<float>(factor * factor);
    }
    return reduced;
}

ImageTexture::ImageTexture(ImageReader& image, Use use) : GlObject(Kind::Texture), holdsFloats(image.holdsFloats()) {
    constexpr int kLargest = 4096;
    const bool isAlpha = (use == Use::Alpha || use == Use::Cutout) && image.hasAlpha;
    const bool isVector = use == Use::Colour || use == Use::Normals;
    const int channels = isAlpha ? 4 : isVector || use == Use::Green ? 3 : 1;
    Grid<float> pixels = readReduced(image, channels, kLargest);
    const int width = pixels.width / channels;
    auto values = Eigen::ArrayXXf::Map(pixels.cells.data(), channels, Eigen::Index{width} * pixels.height);
    holdsNormals = use == Use::Normals && (values.row(2) - values.row(0)).cast<double>().mean() > 0.15;
    if (use == Use::Colour) {
        const Eigen::Array3Xf some = values(Eigen::all, Eigen::seq(0, Eigen::last, 61));
        const Vec3f mean = some.max(0).pow(holdsFloats ? 1 : 2.2F).rowwise().mean();
        luminance = mean.dot(Vec3f(0.21F, 0.72F, 0.07F));
    }
    if (isAlpha || use == Use::Green) values.row(0) = values.row(isAlpha ? 3 : 1);
    if (use == Use::Alpha && !isAlpha) values = 1;

    const bool isBytes = image.type == SampleType::Byte;
    const GLint format = !isVector                            ? (isBytes ? GL_R8 : GL_R32F)
                         : use == Use::Colour && !holdsFloats ? GL_SRGB8_ALPHA8
                         : isBytes                            ? GL_RGBA8
                                                              : GL_RGBA16F;
    glActiveTexture(kSpareUnit);
    glBindTexture(GL_TEXTURE_2D, *this);
    glTexImage2D(GL_TEXTURE_2D, 0, format, width, pixels.height, 0,
                 channels == 4   ? GL_RGBA
                 : channels == 3 ? GL_RGB
                                 : GL_RED,
                 GL_FLOAT, pixels.cells.data());
    finishMipmaps();
}

HeightTexture::HeightTexture(std::shared_ptr<const Grid<float>> map) : waiting_(std::move(map)) {
    constexpr int kSampleSide = 512;
    const Grid<float>& heights = *waiting_;
    texels_ = Eigen::Vector2i(heights.width, heights.height).cast<float>();
    const auto values = Eigen::ArrayXf::Map(heights.cells.data(), count(heights.cells));
    mean_ = static_cast<float>(values.cast<double>().mean());
    unit_ = std::max((values - mean_).abs().maxCoeff(), 1e-20F);
    sample_.reshape(std::min(heights.width, kSampleSide), std::min(heights.height, kSampleSide));
    for (int y = 0; y < sample_.height; ++y)
        for (int x = 0; x < sample_.width; ++x)
            sample_.at(x, y) =
                (heights.at(x + (heights.width - sample_.width) / 2, y + (heights.height - sample_.height) / 2) -
                 mean_) /
                unit_;
    slopeVariance_ = slopeVarianceOver(sample_, 1);
    for (int level = 1; level <= 4 && slopeVariance_ > 0; ++level)
        resolvedShares_[level - 1] = slopeVarianceOver(sample_, 1 << level) / slopeVariance_;
}

void HeightTexture::upload(const Grid<float>& heights) const {
    glActiveTexture(kSpareUnit);
    glBindTexture(GL_TEXTURE_2D, texture_);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA16F, heights.width, heights.height, 0, GL_RGB, GL_FLOAT, nullptr);
    std::vector<Vec3f> texels(heights.width);
    for (int y = 0; y < heights.height; ++y) {
        const float* row = &heights.at(0, y);
        const float* above = &heights.at(0, wrapped(y - 1, heights.height));
        const float* below = &heights.at(0, wrapped(y + 1, heights.height));
        for (int x = 0, last = heights.width - 1; x <= last; ++x)
            texels[x] = Vec3f(row[x] - mean_, (row[x < last ? x + 1 : 0] - row[x > 0 ? x - 1 : last]) / 2,
                              (below[x] - above[x]) / 2) /
                        unit_;
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, y, heights.width, 1, GL_RGB, GL_FLOAT, texels.data());
    }
    finishMipmaps();
}

void HeightTexture::use(const GlProgram& program, const MicroLook& look, double texel) {
    if (waiting_ && glGetUniformLocation(program, "poreMap") >= 0) upload(*std::exchange(waiting_, nullptr));
    glActiveTexture(GL_TEXTURE4);
    if (const auto inputs = std::tie(look.curves.alpha, look.curves.sigma, texel); inputs != gainInputs_) {
        gainInputs_ = inputs;
        const SlopeGains gains(look.curves, sample_, texel);
        gainRange_ = gains.range;
        allocateTexture(gainTable_, GL_RG32F, SlopeGains::kNodes, SlopeGains::kNodes, GL_LINEAR);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, SlopeGains::kNodes, SlopeGains::kNodes, GL_RG, GL_FLOAT,
                        gains.table.cells.data());
    }
    glBindTexture(GL_TEXTURE_2D, gainTable_);
    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_2D, texture_);
    glActiveTexture(GL_TEXTURE0);
    program.set("poreTexels", texels_);
    program.set("gainRange", gainRange_);
    program.set("slopeVariance", slopeVariance_);
    program.set("resolvedShares", resolvedShares_);
    program.set("heightUnit", static_cast<float>(unit_ * look.metresPerUnit));
}

}  // namespace sinew
