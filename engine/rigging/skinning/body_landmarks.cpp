#include "engine/rigging/skinning/body_landmarks.hpp"

#include "engine/rigging/skinning/limb_frames.hpp"

namespace sinew {
namespace {

/// Works in a SideSpace.
class LandmarkFinder {
public:
    LandmarkFinder(const Character& character, const TriangleTree& skin, const Tetrapod& rig, const Species& species,
                   const LevelBody& level, Side side)
        : character_(character),
          skin_(skin),
          rig_(rig),
          species_(species),
          level_(level),
          side_(side),
          space_(character, rig, side) {}

    [[nodiscard]] Landmarks find() {
        const Vec3 middle = (at(rig_.arms[side_].upper) + at(rig_.legs[side_].upper)) / 2;
        back_ = topOver(middle).value_or(middle.y());
        findLeg(species_.limbs[kForelimbs], rig_.arms[side_]);
        findLeg(species_.limbs[kHindLimbs], rig_.legs[side_]);
        if (rig_.head >= 0) findHead();
        if (!rig_.tail.empty()) findTail();
        for (auto& [name, place] : found_) place = space_.toFigure(place);
        return found_;
    }

private:
    [[nodiscard]] Vec3 at(int joint) const { return space_.fromFigure(character_.skeleton[joint].position()); }
    [[nodiscard]] const Vec3& usual(const std::string& name) const { return species_.landmarks.at(name); }

    /// Beside the midline, so that a mane or a crest is missed.
    [[nodiscard]] std::optional<double> topOver(const Vec3& inside) const {
        constexpr double kAside = 0.03;  // of the height
        const auto rise = space_.exit(skin_, {kAside * inside.y(), inside.y(), inside.z()}, Vec3::UnitY());
        return rise ? std::optional(inside.y() + *rise) : std::nullopt;
    }

    /// The point that scores most, of those that `joint` and the joints below it mostly carry.
    template <class Score>
    [[nodiscard]] Vec3 outermost(int joint, const Score& score) const {
        Vec3 best = at(joint);
        for (int p = 0; p < character_.weights.size(); ++p) {
            if (!isWithin(character_.skeleton, heaviestJoint(character_.weights[p]), joint)) continue;
            if (const Vec3 point = space_.fromFigure(character_.surface.points[p].cast<double>());
                score(point) > score(best))
                best = point;
        }
        return best;
    }

    /// The rig's joint if it lies near the estimate, since the skin bends there.
    [[nodiscard]] Vec3 reconciled(const Vec3& estimate, int joint, double height) const {
        constexpr double kNear = 0.08;  // of the height
        constexpr double kFar = 0.22;
        if (joint < 0) return estimate;
        return mix(estimate, at(joint), smoothstep(kFar, kNear, (at(joint) - estimate).tail<2>().norm() / height));
    }

    void setWidth(double share, Vec3& place) const {
        if (const auto half = space_.exit(skin_, {0, place.y(), place.z()}, Vec3::UnitX())) place.x() = share * *half;
    }

    void findLeg(const LimbChain& chain, const Limb& limb) {
        constexpr double kHighestTop = 1.06;  // over the back's height; more is a hump
        constexpr double kMostLead = 0.25;    // of a shoulder over its carpus, in the height between that and the top
        constexpr double kMostTrail = 0.45;   // likewise, of a hock behind its hip
        if (!chain.buried) return;
        const BuriedRoot& root = *chain.buried;
        const auto& [upperName, middleName, endName, toeName] = chain.landmarks;
        const std::string& digitName = std::get<FootShape>(chain.end).ball;
        Vec3 toe = outermost(limb.foot(), [](const Vec3& p) { return p.z() - 2 * p.y(); });
        toe.x() = at(limb.foot()).x();
        const auto between = [&](const std::string& name, const std::string& low, const std::string& high) {
            return (usual(name).y() - usual(low).y()) / (usual(high).y() - usual(low).y());
        };
        const Vec3 end = limb.jointAt(kEnd) >= 0
                             ? at(limb.jointAt(kEnd))
                             : mix(at(limb.end), at(limb.middle), between(endName, digitName, middleName));
        const Vec3 digit = limb.jointAt(kDigit) >= 0
                               ? at(limb.jointAt(kDigit))
                               : Vec3(end.x(), mix(toe.y(), end.y(), between(digitName, toeName, endName)),
                                      mix(end.z(), toe.z(), 0.25));
        const Vec3 rigRoot = at(limb.upper);
        const double top =
            std::clamp(topOver(rigRoot).value_or(back_), rigRoot.y(), std::max(kHighestTop * back_, rigRoot.y()));
        const double height = top - end.y();
        const double scale = height / (usual(root.top).y() - usual(endName).y());

        const double hoofedness =
            level_.hoofedness((digit - end).norm(), between(middleName, endName, root.top) * height);
        const double rise = between(upperName, endName, root.top) - hoofedness * root.hoofedDrop;
        Vec3 upper(rigRoot.x(), end.y() + rise * height, rigRoot.z());
        setWidth(root.widthShare, upper);
        const double gap = usual(root.outer).z() - usual(upperName).z();
        const double way = std::copysign(1.0, gap);
        if (const auto reach = space_.exit(skin_, upper, way * Vec3::UnitZ())) upper.z() += way * *reach - scale * gap;
        upper.z() = std::clamp(upper.z(), std::min(end.z(), rigRoot.z()),
                               std::max(end.z() + (way > 0 ? kMostLead : kMostTrail) * height, rigRoot.z()));
        setWidth(root.widthShare, upper);
        upper = reconciled(upper, limb.jointAt(kUpper), height);

        const double share = between(middleName, endName, upperName);
        Vec3 middle =
            mix(end, upper, share) + scale * (usual(middleName) - mix(usual(endName), usual(upperName), share));
        middle.x() = mix(end.x(), at(limb.carrierOf(character_.skeleton, kMiddle)).x(), 0.8);
        middle.y() = mix(end.y(), top, between(middleName, endName, root.top));
        found_.insert({{upperName, upper},
                       {middleName, reconciled(middle, limb.jointAt(kMiddle), height)},
                       {endName, end},
                       {digitName, digit},
                       {toeName, toe}});
        if (root.girdle.empty()) return;
        const Vec3 blade = usual(root.girdle) - usual(upperName);
        Vec3 girdle =
            upper + blade * (mix(end.y(), top, between(root.girdle, endName, root.top)) - upper.y()) / blade.y();
        setWidth(root.widthShare, girdle);
        found_[root.girdle] = girdle;
        found_[root.top] = {0, top, girdle.z()};
    }

    void findHead() {
        const Vec3 base(0, at(rig_.head).y(), at(rig_.head).z());
        const auto forward = [&](const Vec3& p) { return (p - base).dot(Vec3(0, -0.4, 1)) - 2 * std::abs(p.x()); };
        const Vec3 nose = outermost(rig_.head, forward).cwiseProduct(Vec3(0, 1, 1));
        if (nose.isApprox(base)) return;
        found_.insert({{level_.skullBase, base}, {level_.nose, nose}});
        // A jaw that is hinged in the front half of the head is a lip.
        if (rig_.jaw >= 0 && (at(rig_.jaw) - base).norm() < (at(rig_.jaw) - nose).norm())
            found_[level_.chin] =
                outermost(rig_.jaw, [&](const Vec3& p) { return forward(p) - p.y() / 2; }).cwiseProduct(Vec3(0, 1, 1));
    }

    /// The species' tail is laid along the rig's from the point behind the hips, and stops short of its tuft.
    void findTail() {
        constexpr double kBonyShare = 0.9;
        const Vec3& hip = found_.at(species_.limbs[kHindLimbs].landmarks[0]);
        const double scale = back_ / usual(level_.back).y();
        std::vector<Vec3> line{{0, mix(hip.y(), topOver(hip).value_or(hip.y()), 0.7), hip.z()}};
        for (const int joint : rig_.tail)
            if (line.size() > 1 || at(joint).z() < hip.z() - 0.05 * back_) line.push_back(at(joint));
        if (line.size() < 2) return;
        const Vec3 last = line.back();
        const Vec3 onward = last - line[line.size() - 2];
        if (const Vec3 tip = outermost(rig_.tail.back(), [&](const Vec3& p) { return p.dot(onward); }); tip != last)
            line.push_back(tip);
        double length = 0;
        for (int i = 1; i < count(line); ++i) length += (line[i] - line[i - 1]).norm();
        std::vector<double> arcs{0};
        for (int i = 1; i < count(level_.tail); ++i)
            arcs.push_back(arcs.back() + (usual(level_.tail[i]) - usual(level_.tail[i - 1])).norm());
        const double lead = usual(level_.tail[0]).z() - usual(species_.limbs[kHindLimbs].landmarks[0]).z();
        for (int i = 0; i < count(arcs); ++i) {
            double left = (arcs[i] - lead) * (i < 2 ? scale : kBonyShare * length / (arcs.back() - lead));
            if (i == 1) left = std::min(left, 0.3 * length);
            int k = 0;
            for (; k + 2 < count(line) && left > (line[k + 1] - line[k]).norm(); ++k)
                left -= (line[k + 1] - line[k]).norm();
            found_[level_.tail[i]] =
                line[k] + left * (i == 0 ? Vec3(-Vec3::UnitZ()) : (line[k + 1] - line[k]).normalized());
        }
    }

    const Character& character_;
    const TriangleTree& skin_;
    const Tetrapod& rig_;
    const Species& species_;
    const LevelBody& level_;
    Side side_;
    SideSpace space_;
    double back_ = 0;  ///< its height [m]
    Landmarks found_;
};

}  // namespace

SideSpace::SideSpace(const Character& character, const Tetrapod& rig, Side side)
    : frame{bodyFrame(character.skeleton, rig), midpoint(character.skeleton, rig.legs, &Limb::upper)},
      mirror(side == kLeft ? 1 : -1, 1, 1) {
    frame.translation.y() = boundsOf(character.surface.points).min().y();
}

std::optional<double> SideSpace::exit(const TriangleTree& skin, const Vec3& from, const Vec3& direction) const {
    const Vec3f way = (frame.rotation * direction.cwiseProduct(mirror)).normalized().cast<float>();
    const std::optional<SurfaceHit> hit = skin.cast(toFigure(from).cast<float>(), way);
    if (!hit) return std::nullopt;
    const std::vector<Vec3f>& points = skin.mesh().points;
    const auto& [a, b, c] = skin.mesh().triangles[hit->triangle];
    return (points[b] - points[a]).cross(points[c] - points[a]).dot(way) > 0 ? std::optional<double>(hit->distance)
                                                                             : std::nullopt;
}

Landmarks findLandmarks(const Character& character, const TriangleTree& skin, const Tetrapod& rig,
                        const Species& species, Side side) {
    return species.level ? LandmarkFinder(character, skin, rig, species, *species.level, side).find() : Landmarks();
}

}  // namespace sinew
