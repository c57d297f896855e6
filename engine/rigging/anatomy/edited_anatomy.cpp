#include "engine/rigging/anatomy/edited_anatomy.hpp"

#include "engine/content/joint_segments.hpp"
#include "engine/core/error.hpp"

namespace sinew {

namespace {

/// The joint whose bone lies nearest to a point of the bind pose.
int nearestBone(const Skeleton& skeleton, const Vec3& point) {
    const JointSegments segments(skeleton);
    std::vector<double> distances(skeleton.size());
    for (int j = 0; j < count(skeleton); ++j) distances[j] = (segments.nearest(j, point) - point).norm();
    return static_cast<int>(std::ranges::min_element(distances) - distances.begin());
}

/// A node that is moved far is carried by the bone that it comes to lie on.
void moveFibre(const Figure& figure, const std::vector<Vec3>& moves, Fibre& fibre) {
    for (int i = 0; i < count(fibre); ++i) {
        LayoutNode& node = fibre[i];
        const Vec3 move = splineAt(moves, (kMuscleHandles - 1.0) * i / (count(fibre) - 1));
        node.position += move;
        const auto share = static_cast<float>(smoothstep(0.04, 0.1, move.norm() / figure.size));
        if (share == 0) continue;
        for (Influence& influence : node.influences) influence.weight *= 1 - share;
        const std::array nearest{Influence{nearestBone(figure.character.skeleton, node.position), 1}};
        for (const auto& [joint, weight] : figure.deformJoints.spreadTwist(node.position, nearest))
            node.influences.push_back({joint, share * weight});
        node.influences = tidyInfluences(node.influences);
    }
}

void addUnchanged(const Anatomy& original, int muscle, Anatomy& anatomy) {
    const Muscle& source = original.muscles[muscle];
    const int first = count(anatomy.restSections);
    for (const TubeRange& tube : original.tubes)
        if (tube.owner == muscle)
            anatomy.tubes.push_back({count(anatomy.muscles), tube.first - source.firstSection + first, tube.size});
    anatomy.muscles.emplace_back(source).firstSection = first;
    anatomy.layouts.push_back(original.layouts[muscle]);
    anatomy.surfaces.push_back(original.surfaces[muscle]);
    std::ranges::copy(std::span(original.restSections).subspan(source.firstSection, source.sectionCount()),
                      std::back_inserter(anatomy.restSections));
}

void addEdited(const Figure& figure, const Anatomy& original, int muscle, const MuscleEdit& edit, Anatomy& anatomy) {
    if (edit.copyOf.empty() && edit.moves == MuscleEdit().moves) return addUnchanged(original, muscle, anatomy);
    std::vector<Vec3> moves;
    for (const auto& move : edit.moves) {
        moves.push_back(figure.character.space.fromFile(Vec3(move.data())) -
                        figure.character.space.fromFile(Vec3::Zero()));
        if (moves.back().norm() > 2 * figure.size)
            throw Error(
                "{}: muscle \"{}\": a move takes it far outside the character. Give it in the units that `sinew info` "
                "shows.",
                edit.place.text, edit.name);
    }
    MuscleLayout layout = original.layouts[muscle];
    layout.name = edit.name;
    for (Fibre& fibre : layout.fibres) moveFibre(figure, moves, fibre);
    const MuscleSurface& surface = original.surfaces[muscle];
    if (surface.weights.size() == 0) return anatomy.add(figure, layout);
    anatomy.add(figure, layout, surface);
    const Muscle& source = original.muscles[muscle];
    if (edit.moves != MuscleEdit().moves)
        anatomy.surfaces.back().rest.points = deformPoints(
            source, surface, std::span(original.restSections).subspan(source.firstSection, source.sectionCount()),
            std::span(anatomy.restSections).last(source.sectionCount()));
}

}  // namespace

Anatomy editedAnatomy(const Figure& figure, Anatomy original, std::span<const MuscleEdit> edits) {
    if (edits.empty()) return original;
    std::vector<std::string> names;
    std::vector<MuscleEdit> own;
    for (const Muscle& muscle : original.muscles) own.push_back({names.emplace_back(muscle.name)});
    const auto sourceOf = [&](const MuscleEdit& edit) {
        const std::string& name = edit.copyOf.empty() ? edit.name : edit.copyOf;
        const auto found = std::ranges::find(names, name);
        if (found == names.end())
            throw Error("{}: no muscle is named \"{}\".{} `sinew info` lists a character's muscles.", edit.place.text,
                        name, didYouMean(name, names));
        return static_cast<int>(found - names.begin());
    };
    for (const MuscleEdit& edit : edits) {
        const std::string& source = edit.copyOf.empty() ? edit.name : edit.copyOf;
        if (std::ranges::count(original.leftOutMuscles, source) > std::ranges::count(names, source)) {
            if (!edit.copyOf.empty()) original.leftOutMuscles.push_back(edit.name);
        } else if (edit.copyOf.empty()) {
            own[sourceOf(edit)] = edit;
        } else if (std::ranges::count(own, edit.name, &MuscleEdit::name) == 0) {
            own.push_back(edit);
        } else {
            throw Error("{}: there is a muscle named \"{}\" already. Give the copy another name.", edit.place.text,
                        edit.name);
        }
    }
    Anatomy anatomy;
    anatomy.bones = std::move(original.bones);
    anatomy.leftOutMuscles = std::move(original.leftOutMuscles);
    anatomy.fitNotes = std::move(original.fitNotes);
    for (const MuscleEdit& edit : own)
        if (!edit.removed) addEdited(figure, original, sourceOf(edit), edit, anatomy);
    return anatomy;
}

}  // namespace sinew
