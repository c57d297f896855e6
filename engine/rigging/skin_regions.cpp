#include "engine/rigging/skin_regions.hpp"

#include "engine/core/json_document.hpp"
#include "engine/rigging/face/face_frame.hpp"
#include "engine/rigging/flesh/underlay.hpp"
#include "engine/rigging/garments/wardrobe.hpp"
#include "engine/scene/json_numbers.hpp"

namespace sinew {

std::string_view regionsAsset();

namespace {

/// The tissue at one place. Lengths are in an adult's metres.
struct SoftTissue {
    float depth;
    float onset;
    float spread;
    float gain;
    float reserve;
    float crossing = 1;
    float lengthwise = 1;
    float tether = 0;

    void approach(const SoftTissue& other, float share) {
        depth *= std::pow(other.depth / depth, share);
        for (const auto member : {&SoftTissue::onset, &SoftTissue::spread, &SoftTissue::gain, &SoftTissue::reserve,
                                  &SoftTissue::crossing, &SoftTissue::lengthwise, &SoftTissue::tether})
            this->*member = mix(this->*member, other.*member, share);
    }
};

/// An ellipsoid on the face's left, and its mirror image. A later one lies over an earlier.
struct FaceRegion {
    Vec3f centre;
    Vec3f radii;
    SoftTissue tissue;
    std::optional<Vec3f> focus;  ///< its grain runs towards this, and so does a tether through its centre

    [[nodiscard]] float shareAt(const Vec3f& place) const {
        return smoothstep(1.3F, 0.7F,
                          (Vec3f(std::abs(place.x()), place.y(), place.z()) - centre).cwiseQuotient(radii).norm());
    }
};

std::vector<FaceRegion> readFaceRegions() {
    const JsonDocument document(std::string(regionsAsset()), "regions.json");
    const auto place = [](const JsonValue& json) {
        return Vec3f(Vec3(readNumbers<3>(json, -1e4, 1e4).data()).cast<float>() / 1e3F);
    };
    std::vector<FaceRegion> regions;
    for (const JsonValue& json : document.root().at("regions").elements()) {
        const auto number = [&](const char* key) { return static_cast<float>(json.at(key).number(0, 100)); };
        const auto optional = [&](const char* key, float usual) { return json.find(key) ? number(key) : usual; };
        const std::optional<JsonValue> focus = json.find("focus");
        regions.push_back(
            {place(json.at("centre")),
             place(json.at("radii")),
             {number("depth") / 1e3F, number("onset"), number("spread") / 1e3F, number("gain"), number("reserve"),
              optional("crossing", 1), optional("lengthwise", 1), optional("tether", 0)},
             focus ? std::optional(place(*focus)) : std::nullopt});
    }
    return regions;
}

const std::vector<FaceRegion>& faceRegions() {
    static const std::vector<FaceRegion> kRegions = readFaceRegions();
    return kRegions;
}

/// By joint, from it to the middle of its children; a last joint goes on as its parent does.
std::vector<Vec3f> boneVectors(const Skeleton& skeleton) {
    std::vector<Vec4f> sums(skeleton.size(), Vec4f::Zero());
    for (const Joint& joint : skeleton)
        if (joint.parent >= 0)
            sums[joint.parent] += (joint.position() - skeleton[joint.parent].position()).cast<float>().homogeneous();
    std::vector<Vec3f> bones;
    bones.reserve(skeleton.size());
    for (int j = 0; j < count(skeleton); ++j)
        bones.push_back(sums[j].w() > 0           ? Vec3f(sums[j].hnormalized())
                        : skeleton[j].parent >= 0 ? bones[skeleton[j].parent]
                                                  : Vec3f::UnitY());
    return bones;
}

/// Lines ring the bones, since those bend at their ends. A slender part has little tissue, whatever the fat says.
SoftTissue bodyTissue(const Body& body, std::span<const Vec3f> bones, int point, Vec3f& grain) {
    constexpr float kUsualDepth = 0.005F;
    constexpr float kDepthPerRadius = 0.22F;
    constexpr float kBoneGrain = 0.03F;
    const Figure& figure = body.figure;
    const Character& character = figure.character;
    grain = kBoneGrain * Vec3f::UnitY();
    if (character.weights[point].empty()) return {kUsualDepth, 0.08F, 0, 1, 1};

    float depth = kUsualDepth;
    if (!body.flesh->isEmpty() && !body.flesh->boundary.interpolation[point].empty())
        depth += weightedSum(body.flesh->boundary.interpolation[point], body.underlay->uneditedFat);
    const Vec3f& first = bones[character.weights[point][0].joint];
    float radius = 0;
    grain.setZero();
    for (const auto& [joint, weight] : character.weights[point]) {
        const Vec3f along = bones[joint].normalized();
        grain += std::copysign(kBoneGrain * weight, along.dot(first)) * along;
        radius +=
            weight * along.cross(character.surface.points[point] - figure.jointPosition(joint).cast<float>()).norm();
    }
    depth = std::clamp(kDepthPerRadius * radius / static_cast<float>(figure.size), 1e-3F, depth);
    // The skin of a body is stretched over it, and gives that up first.
    return {depth, mix(0.08F, 0.24F, smoothstep(0.002F, 0.009F, depth)), 0, 0.7F, 1};
}

}  // namespace

std::vector<WrinkleSite> wrinkleSites(const Body& body) {
    // A stiff film buckles on a soft layer at a wavelength that grows with the layer's depth.
    constexpr float kWavelengthPerDepth = 2.4F;
    constexpr float kRegionGrain = 4;
    const Figure& figure = body.figure;
    const std::vector<Vec3f>& points = figure.character.surface.points;
    const std::vector<Vec3f> bones = boneVectors(figure.character.skeleton);
    const std::optional<Eigen::Affine3f> face = findFaceFrame(figure);
    const Eigen::Affine3f toFace = face.value_or(Eigen::Affine3f::Identity()).inverse();
    const float faceScale = 1 / toFace.linear().col(0).norm();
    // A figure's size goes by its area, which says nothing of a bust or a patch of skin.
    const bool isPart = face ? !figure.tetrapod.isComplete() : figure.character.skeleton.empty();
    const float bodyScale = isPart ? faceScale : static_cast<float>(figure.size);
    std::vector<WrinkleSite> sites(points.size());
    for (int p = 0; p < count(points); ++p) {
        Vec3f grain;
        SoftTissue tissue = bodyTissue(body, bones, p, grain);
        float scale = bodyScale;
        Vec3f fromTether = Vec3f::Zero();
        const Vec3f place = toFace * points[p];
        for (const FaceRegion& region : face ? faceRegions() : std::span<const FaceRegion>()) {
            const float share = region.shareAt(place);
            if (share == 0) continue;
            tissue.approach(region.tissue, share);
            scale = mix(scale, faceScale, share);
            Vec3f own = Vec3f::Zero();
            if (region.focus) {
                const Vec3f side(std::copysign(1.0F, place.x()), 1, 1);
                const Vec3f away = place - region.focus->cwiseProduct(side);
                own = kRegionGrain * (face->linear() * away).normalized();
                const Vec3f square =
                    (region.centre - *region.focus).cwiseProduct(side).cross(Vec3f::UnitZ()).normalized();
                if (region.tissue.tether > 0) fromTether = face->linear() * square * square.dot(away);
            }
            grain = mix(grain, Vec3f(std::copysign(1.0F, own.dot(grain)) * own), share * (region.focus ? 1 : 0.99F));
        }
        sites[p] = {kWavelengthPerDepth * tissue.depth * scale,
                    tissue.onset,
                    tissue.spread * scale,
                    figure.isSkin[p] ? tissue.gain : 0,
                    grain,
                    tissue.crossing,
                    tissue.lengthwise,
                    tissue.tether,
                    fromTether};
    }
    // Cloth has no tension to give up first, and nothing under it that keeps its folds narrow.
    for (const int p : body.wardrobe->cloth.riders)
        sites[p] = {0.03F * bodyScale, 0.03F, 0.01F * bodyScale, 0.6F, sites[p].grain};
    return sites;
}

std::vector<float> skinReserves(const Figure& figure) {
    const std::vector<Vec3f>& points = figure.character.surface.points;
    std::vector<float> reserves(points.size(), 1);
    const std::optional<Eigen::Affine3f> face = findFaceFrame(figure);
    if (!face) return reserves;
    const Eigen::Affine3f toFace = face->inverse();
    for (int p = 0; p < count(points); ++p)
        for (const Vec3f place = toFace * points[p]; const FaceRegion& region : faceRegions())
            reserves[p] = mix(reserves[p], region.tissue.reserve, region.shareAt(place));
    return reserves;
}

}  // namespace sinew
