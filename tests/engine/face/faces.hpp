/// Heads and measures for the tests of the face.
#pragma once

#include "engine/animation/face/face.hpp"
#include "engine/core/text.hpp"
#include "engine/formats/character_reader.hpp"
#include "tests/support/shots.hpp"

namespace sinew::test {

inline BodyPtr ictHead() { return bodyOf(data("head/ict_head.glb")); }

/// For the tests that need none of the ICT head's landmarks.
inline BodyPtr anyHead() { return bodyOf(wholeBodyFile("head/ict_head.glb")); }

inline std::shared_ptr<const Model> faceModel(const BodyPtr& body, const FaceScene& face,
                                              const Assignments& settings = {}) {
    Scene scene;
    scene.actor().face = face;
    for (const auto& [key, value] : settings) scene.actor().set(key, value);
    return compile(scene, body, bindPoseMotion(body->character().skeleton));
}

inline FaceScene holding(const NamedWeights& units) {
    FaceScene face;
    face.units = units;
    return face;
}

/// From the rest pose, by surface point.
inline std::vector<Vec3f> movesIn(const Body& body, const Frame& frame) {
    std::vector<Vec3f> moves = frame.skin;
    for (int p = 0; p < count(moves); ++p) moves[p] += frame.origin.cast<float>() - body.character().surface.points[p];
    return moves;
}

inline std::vector<Vec3f> movesOf(const std::shared_ptr<const Model>& model) {
    return movesIn(*model->body, Simulator(model).simulate(1));
}

/// The points of the ICT head at its 68 landmarks.
inline const std::vector<int>& ictLandmarks() {
    static const std::vector<int> kPoints = [] {
        const std::string text = readText(data("head/landmarks.json"), 1);
        std::vector<float> numbers;
        for (const std::string_view word : split(std::string_view(text).substr(text.find('[')), "[], \n}"))
            numbers.push_back(static_cast<float>(parseNumber(word).value_or(0)));
        const std::vector<Vec3f>& points = ictHead()->character().surface.points;
        std::vector<int> found;
        for (int i = 0; i < 68; ++i) {
            const auto distance = [&](const Vec3f& point) { return (point - Vec3f(&numbers[3 * i])).norm(); };
            found.push_back(static_cast<int>(std::ranges::min_element(points, {}, distance) - points.begin()));
        }
        return found;
    }();
    return kPoints;
}

/// How much farther apart the inner lips' middles are than at rest [m].
inline float lipGap(std::span<const Vec3f> moves) {
    return moves[ictLandmarks()[62]].y() - moves[ictLandmarks()[66]].y();
}

inline float weightOf(const UnitWeights& weights, const char* key) {
    const UnitSide unit = parseUnit(key);
    return weights(unit.side.value_or(kLeft), unit.unit);
}

/// A face on a figure alone, with no body to build and nothing to simulate.
class BareFace {
public:
    /// Heads of one file share what is fitted to them.
    BareFace(const Path& file, const FaceScene& own, const Assignments& settings = {}) {
        static std::map<Path, std::shared_ptr<const Face>> latest;
        Scene scene;
        scene.actor().face = own;
        for (const auto& [key, value] : settings) scene.actor().set(key, value);
        std::shared_ptr<const Face>& last = latest[file];
        face = last = std::make_shared<const Face>(
            last ? last->rig().figure : std::make_shared<const Figure>(readCharacter(file, ignoreWarning)), scene,
            scene.actor().settings(), [&](const std::string& text) { warnings += text; }, last.get());
    }

    [[nodiscard]] const Figure& figure() const { return *face->rig().figure; }
    [[nodiscard]] std::vector<Vec3f> movesAt(double time) const {
        std::vector<Vec3f> moves(figure().character.surface.points.size(), Vec3f::Zero());
        face->addDeltas(face->poseAt(time), moves);
        return moves;
    }
    /// The lip point nearest to a place on the curve.
    [[nodiscard]] int lipPoint(float along) const {
        const LipCurve& curve = face->lips()->curve;
        return curve
            .points[std::ranges::min_element(curve.along, {}, [&](float own) { return std::abs(own - along); }) -
                    curve.along.begin()];
    }
    /// How much farther apart the middles of the lips are than at rest [m].
    [[nodiscard]] float gapAt(double time) const {
        const std::vector<Vec3f> moves = movesAt(time);
        return moves[lipPoint(0.25F)].y() - moves[lipPoint(0.75F)].y();
    }

    std::shared_ptr<const Face> face;
    std::string warnings;
};

/// One with ICT's shapes, one with joints, a bare scan, and one with ARKit's shapes.
inline std::vector<Path> fourHeads() {
    std::vector<Path> heads{data("head/ict_head.glb"), data("figures/rocketbox.fbx"), data("head/scan/lps.obj")};
    if (std::filesystem::exists(example("human.fbx"))) heads.push_back(example("human.fbx"));
    return heads;
}

}  // namespace sinew::test
