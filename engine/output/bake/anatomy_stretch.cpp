#include "engine/output/bake/anatomy_stretch.hpp"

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
    const Affine rigid = affineOf(frame_.bones[bone]);
    return joints_.empty() ? rigid : rigid * blend(model_.body->anatomy.bones[bone].influences);
}

void AnatomyStretch::stretchStrand(const Strand& strand, std::span<const TubeSection> rest,
                                   std::span<TubeSection> sections) const {
    for (int s = 0; s < count(sections); ++s) {
        TubeSection& section = sections[s];
        const Vec3 place = rest[s].centre.cast<double>();
        for (const auto& [joint, weight] : strand.weights[s]) {
            const Quat& turn = frame_.joints[model_.body->figure.deformJoints.jointOf(joint)].rotation;
            section.centre += weight * (turn * (stretchOf(joint) * place - place)).cast<float>();
        }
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
        for (int first = muscle.firstSection; const Strand& strand : muscle.strands) {
            stretchStrand(strand, std::span(anatomy.restSections).subspan(first, muscle.rows()),
                          std::span(sections).subspan(first, muscle.rows()));
            first += muscle.rows();
        }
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
