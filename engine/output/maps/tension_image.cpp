#include "engine/output/maps/tension_image.hpp"

#include "engine/formats/image/image_reader.hpp"

namespace sinew {
namespace {

constexpr int kPadding = 16;  // texels
constexpr float kLeastByteRatio = 0.7F;
constexpr float kByteRatioSpan = 0.6F;

Strain strainAlong(const Vec2f& axis, float along, float across) {
    return Strain(across - 1, across - 1, 0) +
           (along - across) * Strain(axis.x() * axis.x(), axis.y() * axis.y(), axis.x() * axis.y());
}

/// Both ratios, the angle of the larger from +U towards +V, and coverage.
void encodeFloats(const PrincipalStretch& stretch, const Mat2f& toUv, float coverage, float* out) {
    const Vec2f axis = toUv * stretch.axis;
    const float angle = std::atan2(axis.y(), axis.x());
    constexpr float kSteps = 65536;  // finer digits are rounding in the points, and would double the file
    const Eigen::Array4f values(stretch.major, stretch.minor, angle < 0 ? angle + static_cast<float>(kPi) : angle,
                                coverage);
    Eigen::Array4f::Map(out) = (values * kSteps).rint() / kSteps;
}

void encodeBytes(const PrincipalStretch& stretch, const Mat2f& toUv, float* out) {
    const bool ofMajor = stretch.dominant() == stretch.major;
    const Vec2f axis = (toUv * (ofMajor ? stretch.axis : Vec2f(-stretch.axis.y(), stretch.axis.x()))).normalized();
    const Vec2f direction = axis.x() < 0 ? Vec2f(-axis) : axis;
    Vec3f::Map(out) = Vec3f((stretch.dominant() - kLeastByteRatio) / kByteRatioSpan, (direction.x() + 1) / 2,
                            (direction.y() + 1) / 2);
}

/// Black is where a paint package left no data.
Strain decodeFloats(const float* pixel) {
    if (pixel[0] <= 0) return Strain::Zero();
    return strainAlong({std::cos(pixel[2]), std::sin(pixel[2])}, pixel[0], pixel[1]);
}

/// Rest falls between two steps of red, and both stand for it. The other axis is taken to keep the area.
Strain decodeWholeNumbers(const float* pixel, float white) {
    if (std::abs(pixel[0] - 0.5F) * white < 0.75F) return Strain::Zero();
    const float ratio = kLeastByteRatio + kByteRatioSpan * pixel[0];
    const auto component = [&](float value) { return std::abs(value - 0.5F) * white < 0.75F ? 0 : 2 * value - 1; };
    const Vec2f direction(component(pixel[1]), component(pixel[2]));
    return strainAlong(direction.isZero(0) ? Vec2f::UnitX() : direction.normalized(), ratio, 1 / ratio);
}

void writeTensionImage(MapFiles& files, const Path& path, std::span<const ChartedTriangle> charts,
                       std::span<const CornerStrains> strains, const TexelWindow& window, Fingerprint inputs,
                       const ShareDone& progress) {
    const bool isFloat = isExr(path);
    const int channels = isFloat ? 4 : 3;
    const auto file = files.open(path,
                                 {.width = window.width,
                                  .height = window.height,
                                  .channels = channels,
                                  .format = isFloat ? PixelFormat::ExrFloat : PixelFormat::Png8,
                                  .angleChannel = 2},
                                 inputs.add(window));
    if (!file) return;
    Grid<float> pixels;
    for (int top = 0; top < window.height; top += kBandRows / 2) {
        progress(static_cast<double>(top) / window.height);
        const int rows = std::min(kBandRows / 2, window.height - top);
        const Grid<TensionTexel> map =
            rasteriseTension(charts, strains, window.part(0, top, window.width, rows), kPadding);
        pixels.reshape(window.width * channels, rows);
#pragma omp parallel for schedule(dynamic, 8)
        for (int y = 0; y < rows; ++y) {
            for (int x = 0; x < window.width; ++x) {
                constexpr float kRounding = 1e-5F;  // of the strain at rest, whose axis would be noise
                const TensionTexel& texel = map.at(x, y);
                const PrincipalStretch stretch =
                    texel.strain.isZero(kRounding) ? PrincipalStretch() : principalStretch(texel.strain);
                const Mat2f toUv = texel.triangle < 0 ? Mat2f::Identity() : charts[texel.triangle].chart.uvPerMetre;
                if (isFloat)
                    encodeFloats(stretch, toUv, texel.triangle < 0 ? 0 : 1, &pixels.at(x * channels, y));
                else
                    encodeBytes(stretch, toUv, &pixels.at(x * channels, y));
            }
        }
        file->write(pixels);
    }
    file->finish();
}

}  // namespace

void writeTensionImages(MapFiles& files, const MapRequest& request, int frame, const UvLayout& layout,
                        std::span<const CornerStrains> strains, const Fingerprint& inputs, const ShareDone& progress) {
    if (request.tension.empty()) return;
    const PathPattern pattern(request.tension);
    const int tiles = count(layout.tiles);
    for (int t = 0; t < tiles; ++t) {
        const UvRegion region = request.region.value_or(regionOfTile(layout.tiles[t]));
        writeTensionImage(files, pattern.at(frame, layout.tiles[t]), layout.charts, strains,
                          windowOver(region, request.size, request.size), inputs,
                          [&](double share) { progress((t + share) / tiles); });
    }
}

TensionImage::TensionImage(const Path& path, int columns, int rows) {
    constexpr int kRowsAtOnce = 128;
    const std::unique_ptr<ImageReader> image = openImageReader(path);
    if (!image->hasColour)
        throw Error("{}: is grey, so it holds no direction. Give a map from `sinew tension`.", path.string());
    const Eigen::Array2i size(image->width, image->height);
    const Eigen::Array2i step = (size / Eigen::Array2i(columns, rows)).max(1);
    const Eigen::Array2i first = step / 2;
    strains_.reshape((size.x() - first.x() - 1) / step.x() + 1, (size.y() - first.y() - 1) / step.y() + 1);
    scale_ = size.cast<double>() / step.cast<double>();
    offset_ = -(first.cast<double>() + 0.5) / step.cast<double>();
    const float white = image->type == SampleType::Byte ? 255 : 65535;
    Grid<float> pixels;
    const bool skips = image->skipsRows && step.y() > 1;
    if (skips) image->skip(first.y());
    for (int top = skips ? first.y() : 0; top < size.y(); top += skips ? step.y() : kRowsAtOnce) {
        pixels.reshape(3 * size.x(), skips ? 1 : std::min(kRowsAtOnce, size.y() - top));
        image->read(3, pixels.cells);
        if (skips) image->skip(step.y() - 1);
        for (int y = top; y < top + pixels.height; ++y) {
            for (int x = 0; y % step.y() == first.y() && x < strains_.width; ++x) {
                const float* pixel = &pixels.at(3 * (first.x() + x * step.x()), y - top);
                strains_.at(x, y / step.y()) =
                    image->holdsFloats() ? decodeFloats(pixel) : decodeWholeNumbers(pixel, white);
            }
        }
    }
}

Strain TensionImage::at(const Vec2& place) const {
    const Eigen::Array2i last(strains_.width - 1, strains_.height - 1);
    const Eigen::Array2d texel = (place.cwiseProduct(scale_) + offset_).array().max(0).min(last.cast<double>());
    const Eigen::Array2i low = texel.cast<int>();
    const Eigen::Array2i high = (low + 1).min(last);
    const Vec2f share = (texel - low.cast<double>()).cast<float>();
    const auto inRow = [&](int y) { return mix(strains_.at(low.x(), y), strains_.at(high.x(), y), share.x()); };
    return mix(inRow(low.y()), inRow(high.y()), share.y());
}

Strain withAxisThrough(const Strain& strain, const Mat2f& change) {
    const PrincipalStretch stretch = principalStretch(strain);
    return strainAlong((change * stretch.axis).normalized(), stretch.major, stretch.minor);
}

}  // namespace sinew
