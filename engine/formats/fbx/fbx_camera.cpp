#include "engine/formats/fbx/fbx_camera.hpp"

#include <fmt/core.h>

namespace sinew {
namespace {

enum FbxLensNumber {
    kFbxFocalLength,  ///< [mm]
    kFbxAngle,        ///< of view, across or up as ApertureMode says [degrees]
    kFbxAngleAcross,
    kFbxFilmWidth,  ///< [in]
    kFbxFilmHeight,
    kFbxOffsetAcross,
    kFbxOffsetUp,
    kFbxSqueeze,
    kFbxRoll  ///< [degrees]
};

/// In that order, each with the format's default.
constexpr std::array<std::pair<std::string_view, double>, 9> kFbxLensNumbers{{{"FocalLength", 35},
                                                                              {"FieldOfView", 25.115},
                                                                              {"FieldOfViewX", 40},
                                                                              {"FilmWidth", 0.816},
                                                                              {"FilmHeight", 0.612},
                                                                              {"FilmOffsetX", 0},
                                                                              {"FilmOffsetY", 0},
                                                                              {"FilmSqueezeRatio", 1},
                                                                              {"Roll", 0}}};

/// A take's channels are keyed in percent.
constexpr double kFbxLensUnit = 100;

bool hasFbxKeys(const FbxObject& object, std::string_view property) {
    return std::ranges::any_of(object.children, [&](const FbxObject::Link& link) {
        return link.property == property && !link.object->childrenOf("AnimationCurve").empty();
    });
}

/// Exporters write both a focal length and an angle of view, and key only the one that their program uses.
FbxLensNumber zoomNumberOf(const FbxObject& camera, std::int64_t apertureMode) {
    const FbxLensNumber angle = apertureMode == 0 ? kFbxAngleAcross : kFbxAngle;
    const auto rank = [&](FbxLensNumber number) {
        const std::string_view name = kFbxLensNumbers[number].first;
        return hasFbxKeys(camera, name) ? 2 : camera.property(name, false) != nullptr ? 1 : 0;
    };
    return apertureMode != 3 && rank(angle) > rank(kFbxFocalLength) ? angle : kFbxFocalLength;
}

/// The picture's width over its height, if it gives a resolution.
std::optional<double> resolutionAspectOf(const FbxObject& camera) {
    enum Mode { kFixedRatio = 1, kFixedResolution, kFixedWidth, kFixedHeight };
    if (camera.property("AspectWidth", false) == nullptr) return std::nullopt;
    const double width = camera.real("AspectWidth", 1);
    const double height = camera.real("AspectHeight", 1);
    const double pixel = camera.real("PixelAspectRatio", 1);
    switch (camera.whole("AspectRatioMode", 0)) {
        case kFixedRatio:
            return width;
        case kFixedResolution:
            return pixel * width / height;
        case kFixedWidth:
            return pixel / height;
        case kFixedHeight:
            return pixel * width;
        default:
            return width / height;
    }
}

/// The width of a picture of that `aspect`, when it is fitted to the film.
double fittedGateWidth(std::int64_t gateFit, const Vec2& film, double aspect) {
    enum Fit { kVertical = 1, kFill = 3, kOverscan };
    switch (gateFit) {
        case kVertical:
            return film.y() * aspect;
        case kFill:
            return std::min(film.x(), film.y() * aspect);
        case kOverscan:
            return std::max(film.x(), film.y() * aspect);
        default:
            return film.x();
    }
}

/// The node of the model that is linked to this property, or -1.
int linkedFbxNode(const FbxObject& model, std::string_view property) {
    for (const FbxObject::Link& link : model.children)
        if (link.property == property && link.object->kind() == "Model") return link.object->number;
    return -1;
}

/// Without a target it looks along its node's +X.
struct FbxAim {
    int node;
    int target;
    int upTarget;
    Vec3 up;  ///< where it has a target, and none above

    [[nodiscard]] Rigid placement(std::span<const Affine> world, double roll) const {
        const Vec3 eye = world[node].translation();
        Quat turn = frameFrom(world[node].linear().col(2), world[node].linear().col(1));
        if (const Vec3 back = target < 0 ? Vec3::Zero() : Vec3(eye - world[target].translation()); !back.isZero(0)) {
            const Vec3 above = upTarget < 0 ? up : Vec3(world[upTarget].translation() - eye);
            turn = frameFrom(-back, above) * fromRotationVector(-kPi / 2 * Vec3::UnitY());
        }
        return {turn * fromRotationVector(-roll * Vec3::UnitZ()), eye};
    }
};

}  // namespace

void addLensChannels(FbxObject& camera, std::vector<double>& savedWeights) {
    camera.number = count(savedWeights);
    for (const auto& [name, usual] : kFbxLensNumbers) savedWeights.push_back(camera.real(name, usual) / kFbxLensUnit);
}

int lensChannel(const FbxObject& camera, std::string_view property) {
    for (int i = 0; i < count(kFbxLensNumbers); ++i)
        if (kFbxLensNumbers[i].first == property) return camera.number + i;
    return -1;
}

AssetCamera readFbxCamera(const FbxObject& camera, const FbxObject& model, const FileSpace& space) {
    const FbxAim aim{
        model.number, linkedFbxNode(model, "LookAtProperty"), linkedFbxNode(model, "UpVectorProperty"),
        camera.property("UpVector", false) != nullptr ? camera.vector("UpVector", 0) : Vec3(space.toYUp.row(1))};
    const std::int64_t apertureMode = camera.whole("ApertureMode", 2);
    AssetCamera read;
    for (const int node : {aim.node, aim.target, aim.upTarget})
        if (node >= 0) read.nodes.push_back(node);
    for (int i = 0; i < count(kFbxLensNumbers); ++i) read.channels.push_back(camera.number + i);
    read.sample = [aim, first = camera.number, zoom = zoomNumberOf(camera, apertureMode), isUpright = apertureMode == 2,
                   resolution = resolutionAspectOf(camera), gateFit = camera.whole("GateFit", 0)](
                      std::span<const Affine> world, std::span<const double> weights) {
        const auto value = [&](FbxLensNumber number) { return kFbxLensUnit * weights[first + number]; };
        const double squeeze = value(kFbxSqueeze);
        const Vec2 film(squeeze * value(kFbxFilmWidth), value(kFbxFilmHeight));
        const double focalLength =  // [in]
            zoom == kFbxFocalLength ? value(zoom) / 25.4
                                    : (isUpright ? film.y() : film.x()) / 2 / std::tan(value(zoom) * kDegree / 2);
        const double aspect = resolution.value_or(film.x() / film.y());
        return CameraSample{aim.placement(world, value(kFbxRoll) * kDegree),
                            fittedGateWidth(gateFit, film, aspect) / 2 / focalLength, aspect,
                            Vec2(squeeze * value(kFbxOffsetAcross), value(kFbxOffsetUp)) / focalLength};
    };
    for (const auto& [name, usual] :
         {std::pair("PreScale", 1.0), std::pair("PostScale", 1.0), std::pair("FilmTranslateX", 0.0),
          std::pair("FilmTranslateY", 0.0), std::pair("FilmRollValue", 0.0)})
        if (camera.real(name, usual) != usual)
            noteUnused(read.unused, fmt::format("its camera's {}", name),
                       "The picture will not line up; use the film's offset and size, or the camera's roll.");
    return read;
}

}  // namespace sinew
