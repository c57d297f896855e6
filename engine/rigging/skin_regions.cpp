#include "engine/rigging/skin_regions.hpp"

#include "engine/core/json_document.hpp"
#include "engine/rigging/face/face_frame.hpp"
#include "engine/rigging/face/face_landmarks.hpp"
#include "engine/rigging/face/lip_finder.hpp"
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
    float overhang = 0;

    /// Where two tissues mix, the one that folds more readily lays the lines out, so they fade before they change.
    [[nodiscard]] float layoutShare(const SoftTissue& other, float share) const {
        const float others = share * (other.gain + 0.01F) / other.onset;
        return others / (others + (1 - share) * (gain + 0.01F) / onset);
    }

    void approach(const SoftTissue& other, float share) {
        const float layout = layoutShare(other, share);
        depth *= std::pow(other.depth / depth, layout);
        for (const auto member :
             {&SoftTissue::spread, &SoftTissue::crossing, &SoftTissue::lengthwise, &SoftTissue::tether})
            this->*member = mix(this->*member, other.*member, layout);
        for (const auto member : {&SoftTissue::onset, &SoftTissue::gain, &SoftTissue::reserve})
            this->*member = mix(this->*member, other.*member, share);
    }
};

// A stiff film buckles on a soft layer at a wavelength that grows with the layer's depth.
constexpr float kWavelengthPerDepth = 2.4F;

/// How a region's lines run at one place, in the face's frame.
struct LineGuide {
    Vec3f grain = Vec3f::Zero();
    Vec3f across = Vec3f::Zero();  ///< unit, in the skin; zero if the lines are free to slide
    float offset = 0;              ///< that way from a furrow
    float gain = 1;
    float spacing = 1;  ///< a factor on the wavelength
};

/// One furrow, as it is seen from the front. `knots` run downwards, and are X, Y and a factor on the depth.
LineGuide creaseGuide(std::span<const Vec3f> knots, float wavelength, const Vec3f& place, const Vec3f& normal) {
    const auto onSkin = [&](const Vec2f& flat) {
        return Vec3f(flat.x(), flat.y(), -flat.dot(normal.head<2>()) / std::max(normal.z(), 0.3F));
    };
    LineGuide guide;
    float least = std::numeric_limits<float>::max();
    for (int k = 1; k < count(knots); ++k) {
        const Vec2f step = (knots[k] - knots[k - 1]).head<2>();
        const Vec2f offset = (place - knots[k - 1]).head<2>();
        const float share = std::clamp(offset.dot(step) / step.squaredNorm(), 0.0F, 1.0F);
        if ((offset - share * step).norm() >= least) continue;
        least = (offset - share * step).norm();
        guide.grain = onSkin(step).normalized();
        const Vec3f outwards = onSkin({-step.y(), step.x()});
        guide.across = (outwards - guide.grain * guide.grain.dot(outwards)).normalized();
        guide.offset = guide.across.dot(onSkin(offset));
        guide.gain =
            mix(knots[k - 1].z(), knots[k].z(), share) * smoothstep(0.9F, 0.3F, std::abs(guide.offset) / wavelength);
    }
    return guide;
}

/// Furrows above and below a level one, which part and curve away as they go, and so never branch. `away` is from their
/// focus, and they have their region's wavelength at the distance `reach`.
LineGuide fanGuide(const Vec3f& away, float reach, const Vec3f& normal) {
    constexpr float kFlare = 0.5F;  // a furrow's angle grows as this power of the distance
    const float angle = std::atan2(away.y(), std::hypot(away.x(), away.z()));
    const Vec3f up = (away.cross(Vec3f::UnitY()).cross(away).normalized() - kFlare * angle * away.normalized());
    const Vec3f across = up - normal * normal.dot(up);
    const float radius = away.norm() / std::max(across.norm(), 0.5F);
    return {normal.cross(across).normalized(), across.normalized(), radius * angle, 1,
            std::max(radius / reach * std::pow(away.norm() / reach, kFlare), 0.3F)};
}

/// An ellipsoid on the face's left, and its mirror image. A later one lies over an earlier.
struct FaceRegion {
    Vec3f centre;
    Vec3f radii;
    SoftTissue tissue;
    std::optional<Vec3f> focus;  ///< its grain runs towards this
    bool isFan;                  ///< and its furrows do, at even angles
    std::vector<Vec3f> crease;   ///< or it has one furrow, through these knots

    [[nodiscard]] float shareAt(const Vec3f& place) const {
        return smoothstep(1.3F, 0.7F,
                          (Vec3f(std::abs(place.x()), place.y(), place.z()) - centre).cwiseQuotient(radii).norm());
    }

    [[nodiscard]] LineGuide guideAt(const Vec3f& place, const Vec3f& normal) const {
        if (!crease.empty()) return creaseGuide(crease, kWavelengthPerDepth * tissue.depth, place, normal);
        if (!focus) return {};
        return isFan ? fanGuide(place - *focus, (centre - *focus).norm(), normal)
                     : LineGuide{(place - *focus).normalized()};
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
              optional("crossing", 1), optional("lengthwise", 1), optional("tether", 0), optional("overhang", 0)},
             focus ? std::optional(place(*focus)) : std::nullopt,
             json.find("fan") && json.at("fan").flag(),
             {}});
        if (const std::optional<JsonValue> crease = json.find("crease"))
            for (const JsonValue& knot : crease->elements())
                regions.back().crease.emplace_back(place(knot).cwiseProduct(Vec3f(1, 1, 1e3F)));
    }
    return regions;
}

const std::vector<FaceRegion>& faceRegions() {
    static const std::vector<FaceRegion> kRegions = readFaceRegions();
    return kRegions;
}

/// Takes a place in the face's frame to the average face's left, so that the eyes and the mouth's corners agree.
class FeatureFit {
public:
    FeatureFit() = default;
    FeatureFit(const Figure& figure, const Eigen::Affine3f& toFace) {
        const Head head(figure);
        const std::optional<LipCurve> lips = findLips(figure, head);
        const std::optional<FaceLandmarks> marks = lips ? findFaceLandmarks(figure, head, &*lips, {}) : std::nullopt;
        if (!lips || !marks) return;
        const Vec3f left = toFace * (marks->facing * marks->eyes[kLeft].centre);
        const Vec3f right = toFace * (marks->facing * marks->eyes[kRight].centre);
        eyes_ = (left + right) / 2;
        const Vec3f own((left - right).norm() / 2, lips->halfWidth * toFace.linear().col(0).norm(),
                        (eyes_ - toFace * lips->centre).y());
        factors_ = Vec3f(0.0315F, 0.025F, 0.07F).cwiseQuotient(own).cwiseMax(0.8F).cwiseMin(1.2F);
    }

    [[nodiscard]] Vec3f of(const Vec3f& place) const {
        const Vec3f own = place - eyes_;
        const float y = own.y() * (own.y() < 0 ? factors_[2] : 1);
        return {std::abs(own.x()) * mix(factors_[0], factors_[1], smoothstep(-0.02F, -0.06F, y)), y, own.z()};
    }

private:
    Vec3f eyes_ = Vec3f::Zero();
    Vec3f factors_ = Vec3f::Ones();  ///< on the distance between the eyes, the mouth's width, and its drop below them
};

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
    // The skin of a body is stretched over it, and gives that up first. It is tautest round a limb or the trunk.
    constexpr float kLengthwise = 0.15F;
    const float onset = mix(0.08F, 0.34F, smoothstep(0.002F, 0.009F, depth));
    return {depth, onset, 0, 0.45F, 1, 1, mix(1.0F, kLengthwise, body.skin->freedom[point])};
}

}  // namespace

std::vector<WrinkleSite> wrinkleSites(const Body& body) {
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
    const FeatureFit fit = face ? FeatureFit(figure, toFace) : FeatureFit();
    const std::vector<Vec3f> normals = pointNormals(points, figure.character.surface.triangles);
    std::vector<WrinkleSite> sites(points.size());
    for (int p = 0; p < count(points); ++p) {
        WrinkleSite& site = sites[p];
        SoftTissue tissue = bodyTissue(body, bones, p, site.grain);
        float scale = bodyScale;
        const Vec3f place = fit.of(toFace * points[p]);
        const Vec3f side(std::copysign(1.0F, (toFace * points[p]).x()), 1, 1);
        const Mat3f toBody = faceScale * toFace.linear().transpose() * side.asDiagonal();
        float creaseGain = 1;
        for (const FaceRegion& region : face ? faceRegions() : std::span<const FaceRegion>()) {
            const float share = region.shareAt(place);
            if (share == 0) continue;
            const LineGuide guide = region.guideAt(place, toBody.transpose() * normals[p]);
            SoftTissue own = region.tissue;
            own.depth *= guide.spacing;
            const float layout = tissue.layoutShare(own, share);
            tissue.approach(own, share);
            scale = mix(scale, faceScale, share);
            // No face is symmetric, so the creases on one side are shorter.
            creaseGain = mix(creaseGain, std::pow(guide.gain, side.x() > 0 ? 0.9F : 1.6F), layout);
            site.pin *= 1 - layout;
            site.overhang = mix(site.overhang, Vec3f(own.overhang * toBody * guide.across), layout);
            if (!guide.across.isZero() && layout > site.pin) {
                site.fromPin = faceScale * guide.offset * toBody * guide.across;
                site.pin = layout * layout * layout;
            }
            Vec3f grain = toBody * guide.grain;
            grain *= std::copysign(kRegionGrain, grain.dot(site.grain));
            site.grain = mix(site.grain, grain, layout * (grain.isZero() ? 0.99F : 1));
        }
        site.wavelength = kWavelengthPerDepth * tissue.depth * scale;
        site.onset = tissue.onset;
        site.spread = tissue.spread * scale;
        site.gain = figure.isSkin[p] ? creaseGain * tissue.gain : 0;
        site.crossing = tissue.crossing;
        site.lengthwise = tissue.lengthwise;
        site.tether = tissue.tether;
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
