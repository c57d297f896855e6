#include "engine/output/bake/anatomy_stretch.hpp"

#include "engine/content/species.hpp"
#include "engine/runtime/shown_muscles.hpp"

namespace sinew {

AnatomyStretch::AnatomyStretch(const Model& model, const Frame& frame, double time) : model_(model), frame_(frame) {
    const double played = std::max(time, 0.0);  // handles hold the first frame
    joints_ = model.motion->stretches(model.motion->takeAt(played), played);
}

const Affine& AnatomyStretch::stretchOf(int deformJoint) const {
    return joints_[model_.body->figure.deformJoints.jointOf(deformJoint)];
}

Affine AnatomyStretch::blend(std::span<const Influence> influences) const {
    Affine sum = Affine::Identity();
    for (const auto& [joint, weight] : influences)
        sum.affine() += weight * (stretchOf(joint).affine() - Affine::Identity().affine());
    return sum;
}

Affine AnatomyStretch::bonePlacement(int bone) const {
    if (joints_.empty()) return affineOf(frame_.bones[bone]);
    const Affine rigid = affineOf(frame_.bones[bone]);
    const std::span<const Influence> influences = model_.body->anatomy.bones[bone].influences;
    // A buried humerus or femur is already centred between joints that the scale has moved.
    for (const LimbType type : {LimbType::Arm, LimbType::Leg})
        for (const Side side : kSides)
            if (const DeformJoints::LimbJoints& limb = model_.body->figure.deformJoints.limb(type, side);
                limb.upperBone == influences[0].joint && limb.chain->buried)
                return rigid * affineAbout((limb.root + limb.bend) / 2, blend(influences).linear());
    return rigid * blend(influences);
}

/// The simulation has spread the joints' travel along the strand, so along it only the ends' own moves are added.
void AnatomyStretch::stretchStrand(const Strand& strand, std::span<const TubeSection> rest,
                                   std::span<TubeSection> sections) const {
    std::vector<Vec3f> moves(sections.size(), Vec3f::Zero());
    for (int s = 0; s < count(moves); ++s) {
        const Vec3 place = rest[s].centre.cast<double>();
        for (const auto& [joint, weight] : strand.weights[s]) {
            const Quat& turn = frame_.joints[model_.body->figure.deformJoints.jointOf(joint)].rotation;
            moves[s] += weight * (turn * (stretchOf(joint) * place - place)).cast<float>();
        }
    }
    const float atOrigin = moves.front().dot(sections.front().tangent);
    const float atInsertion = moves.back().dot(sections.back().tangent);
    for (int s = 0; s < count(moves); ++s) {
        TubeSection& section = sections[s];
        const float along = mix(atOrigin, atInsertion, static_cast<float>(s) / static_cast<float>(count(moves) - 1));
        section.centre += moves[s] + (along - moves[s].dot(section.tangent)) * section.tangent;
        const Mat3f linear = blend(strand.weights[s]).linear().cast<float>();
        section.radii.array() *=
            Eigen::Array2f((linear * rest[s].wideAxis).norm(), (linear * rest[s].narrowAxis()).norm());
    }
}

std::vector<TubeSection> AnatomyStretch::sections() const {
    const Anatomy& anatomy = model_.body->anatomy;
    std::vector<TubeSection> sections = shownSections(model_, frame_);
    if (joints_.empty()) return sections;
#pragma omp parallel for schedule(dynamic)
    for (int m = 0; m < count(anatomy.muscles); ++m) {
        const Muscle& muscle = anatomy.muscles[m];
        const auto volume = [&] {
            return std::abs(enclosedVolume(anatomy.surfacePoints(m, sections), anatomy.surfaces[m].rest.triangles));
        };
        const double wanted = volumeGain(m) * volume();
        for (int first = muscle.firstSection; const Strand& strand : muscle.strands) {
            stretchStrand(strand, std::span(anatomy.restSections).subspan(first, muscle.rows()),
                          std::span(sections).subspan(first, muscle.rows()));
            first += muscle.rows();
        }
        // The simulation thins a muscle that is lengthened, which scale along it does not.
        const auto swell = static_cast<float>(wanted / (volume() + 1e-30));
        for (TubeSection& section : std::span(sections).subspan(muscle.firstSection, muscle.sectionCount()))
            section.radii *= muscle.isSheet() ? swell : std::sqrt(swell);
    }
    return sections;
}

double AnatomyStretch::volumeGain(int muscle) const {
    if (joints_.empty()) return 1;
    const Muscle& own = model_.body->anatomy.muscles[muscle];
    double gained = 0;
    double total = 0;
    for (int s = 0; s < own.sectionCount(); ++s) {
        const double share = own.isSheet() ? own.radii[s].y() : own.radii[s].prod();
        gained += share * std::abs(blend(own.strands[s / own.rows()].weights[s % own.rows()]).linear().determinant());
        total += share;
    }
    return gained / total;
}

}  // namespace sinew
