#include "engine/output/bake/morph_baker.hpp"

#include "engine/animation/face/face.hpp"
#include "engine/rigging/skinning/skinning.hpp"
#include "engine/runtime/posing.hpp"
#include "solvers/geometry/morph_basis.hpp"

namespace sinew {

MorphBaker::MorphBaker(const Model& model, const MorphRequest& request, FrameRange frames, const Path& path,
                       OutputSet& outputs)
    : model_(model), request_(request), path_(outputs.stage(path)), clip_{path.stem().string(),
                                                                          model.scene.fps,
                                                                          model.motion->scale,
                                                                          {},
                                                                          {},
                                                                          {}} {
    constexpr double kMostMoves = 1e8;
    constexpr std::size_t kMostInfluences = 4;
    const Character& character = model.body->character();
    if (!model.surface->isPlain())
        throw Error("{}: holds the character's own meshes. Leave out the render mesh and surface.subdivision.",
                    path.string());
    if (request.isWanted && 1.0 * frames.size() * count(character.surface.points) > kMostMoves)
        throw Error(
            "{}: can hold {:.0f} frames of this character with morph targets. Give fewer --frames, or --no-morphs.",
            path.string(), std::floor(kMostMoves / count(character.surface.points)));
    for (int p = 0; p < count(character.surface.points); ++p) {
        std::vector<Influence> row = tidyInfluences({character.weights[p].begin(), character.weights[p].end()});
        row.resize(std::min(row.size(), kMostInfluences));
        clip_.weights.push(tidyInfluences(row));
    }
    for (const Shape& shape : character.shapes) {
        GlbTarget& target = clip_.targets.emplace_back(
            GlbTarget{shape.name, std::vector<Vec3f>(character.surface.points.size(), Vec3f::Zero()), {}});
        for (int i = 0; i < count(shape.points); ++i) target.moves[shape.points[i]] = shape.deltas[i];
    }
}

void MorphBaker::add(const Frame& frame) {
    const double time = model_.timeOf(std::max(frame.number, model_.shot().first));
    clip_.poses.push_back(ShotSegment(model_, time).pose(model_, time));
    if (clip_.poses.back().empty()) clip_.poses.back().emplace_back();
    const std::vector<Shape>& shapes = model_.body->character().shapes;
    FacePose face = model_.face->poseAt(time);
    model_.motion->addShapeWeights(model_.motion->takeAt(time), time, face.shapes);
    const NamedWeights& held = model_.scene.actor().shapes;
    for (int s = 0; s < count(shapes); ++s)
        clip_.targets[s].weights.push_back(face.shapes[s] +
                                           (held.contains(shapes[s].name)
                                                ? static_cast<float>(held.at(shapes[s].name)) - savedWeightOf(shapes[s])
                                                : 0));
    if (request_.isWanted) goals_.emplace_back(frame.origin, frame.shown());
}

std::vector<Vec3f> MorphBaker::morphed(int frame) const {
    std::vector<Vec3f> points = model_.body->character().surface.points;
    for (const GlbTarget& target : clip_.targets)
        for (int p = 0; target.weights[frame] != 0 && p < count(points); ++p)
            points[p] += target.weights[frame] * target.moves[p];
    return points;
}

std::vector<Vec3f> MorphBaker::shortfall(int frame, bool isUnskinned) const {
    const auto& [origin, goal] = goals_[frame];
    const Pose& pose = clip_.poses[frame];
    std::vector<Mat3> turns;
    for (const Rigid& joint : pose) turns.push_back(joint.rotation.toRotationMatrix());
    std::vector<Vec3f> lacks = morphed(frame);
    for (int p = 0; p < count(lacks); ++p) {
        Vec3 lack = origin + goal[p].cast<double>() - skinLinearly(pose, clip_.weights[p], lacks[p].cast<double>());
        if (isUnskinned && !clip_.weights[p].empty()) lack = beforeSkinning(weightedSum(clip_.weights[p], turns), lack);
        lacks[p] = lack.cast<float>();
    }
    return lacks;
}

MorphFit MorphBaker::finish() {
    constexpr int kMostTargets = 256;
    MorphFit fit{path_.target};
    if (request_.isWanted) {
        std::vector<std::vector<Vec3f>> moves(goals_.size());
#pragma omp parallel for
        for (int f = 0; f < count(goals_); ++f) moves[f] = shortfall(f, true);
        for (MorphTargetKeys& keys :
             fitMorphTargets(std::move(moves), {static_cast<float>(request_.rms / clip_.scale),
                                                static_cast<float>(request_.worst / clip_.scale), kMostTargets}))
            clip_.targets.push_back(
                {fmt::format("sinew_{:02}", fit.targets++), std::move(keys.moves), std::move(keys.weights)});
    }
    // The error is measured as a player would show it, and not taken from the fit.
    for (int f = 0; f < count(goals_); ++f) {
        for (const Vec3f& lack : shortfall(f, false)) {
            fit.rms += static_cast<double>(lack.squaredNorm()) / count(goals_) / count(goals_[f].second);
            fit.worst = std::max(fit.worst, clip_.scale * lack.norm());
        }
    }
    fit.rms = clip_.scale * std::sqrt(fit.rms);
    writeGlb(model_.body->character(), clip_, path_);
    return fit;
}

}  // namespace sinew
