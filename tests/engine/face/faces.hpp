/// Heads and measures for the tests of the face.
#pragma once

#include "engine/animation/face/face.hpp"
#include "engine/core/text.hpp"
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

}  // namespace sinew::test
