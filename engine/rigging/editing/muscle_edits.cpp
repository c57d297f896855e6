#include "engine/rigging/editing/muscle_edits.hpp"

#include "engine/core/error.hpp"
#include "engine/core/text.hpp"
#include "engine/rigging/editing/places.hpp"

namespace sinew {

namespace {

MuscleEdit& editOf(const std::string& name, Scene& scene) {
    std::vector<MuscleEdit>& edits = scene.actor().rig.muscleEdits;
    const auto found = std::ranges::find(edits, name, &MuscleEdit::name);
    return found != edits.end() ? *found : edits.emplace_back(MuscleEdit{.name = name, .place = {"Muscle tools"}});
}

/// `stem`, a number and `suffix`, which neither a muscle nor its twin has had.
std::string freeName(const Body& body, const Scene& scene, const std::string& stem, const std::string& suffix) {
    const auto isUsed = [&](const std::string& name) {
        return std::ranges::count(body.muscleNames, name) +
                   std::ranges::count(scene.actor().rig.muscleEdits, name, &MuscleEdit::name) +
                   std::ranges::count(scene.actor().rig.declaredMuscles, name, &DeclaredMuscle::name) >
               0;
    };
    for (int number = 2;; ++number)
        if (std::string name = fmt::format("{}_{}{}", stem, number, suffix);
            !isUsed(name) && std::ranges::count(body.muscleNames, mirroredName(name)) == 0)
            return name;
}

}  // namespace

void moveHandle(const Body& body, int muscle, int handle, const Vec3& move, Scene& scene) {
    Eigen::Map<Vec3>(editOf(body.muscleNames[muscle], scene).moves[handle].data()) +=
        body.character().space.toFile(move);
}

std::string duplicateMuscle(const Body& body, int muscle, Scene& scene) {
    const std::string& source = body.muscleNames[muscle];
    const std::size_t stem = source.size() - (source.ends_with("_l") || source.ends_with("_r") ? 2 : 0);
    const auto edited = std::ranges::find(scene.actor().rig.muscleEdits, source, &MuscleEdit::name);
    MuscleEdit copy = edited == scene.actor().rig.muscleEdits.end() ? MuscleEdit() : *edited;
    if (copy.copyOf.empty()) copy.copyOf = source;
    copy.name = freeName(body, scene, source.substr(0, stem), source.substr(stem));
    scene.actor().rig.muscleEdits.push_back(copy);
    const std::string prefix = fmt::format("muscles.{}.", source);
    for (const Assignment& assignment : std::vector(scene.actor().assignments()))
        if (assignment.key.starts_with(prefix))
            scene.actor().set(fmt::format("muscles.{}.{}", copy.name, assignment.key.substr(prefix.size())),
                              assignment.value);
    return copy.name;
}

void removeMuscle(const std::string& name, Scene& scene) {
    scene.actor().unset(fmt::format("muscles.{}.", name));
    if (MuscleEdit& edit = editOf(name, scene); edit.copyOf.empty())
        edit = {.name = name, .removed = true};
    else
        std::erase_if(scene.actor().rig.muscleEdits, [&](const MuscleEdit& other) { return other.name == name; });
}

std::string addMuscle(const Body& body, const BonePlace& origin, const BonePlace& insertion, bool mirrored,
                      Scene& scene) {
    const Figure& figure = body.figure;
    const double length = (insertion.position - origin.position).norm();
    if (length < 0.02 * figure.size) throw Error("The two ends are too near each other. Click them farther apart.");
    const auto attachment = [&](const BonePlace& place) {
        return Attachment{figure.character.skeleton[place.joint].name, sceneNumbers(figure, place.position)};
    };
    const Vec3 middle = (origin.position + insertion.position) / 2;
    const Vec3 aside = middle - mirroredPoint(figure, middle);
    DeclaredMuscle muscle;
    muscle.mirror = mirrored && figure.tetrapod.isComplete() && aside.norm() > length / 6;
    const bool isLeft =
        muscle.mirror && aside.dot(bodyFrame(figure.character.skeleton, figure.tetrapod) * Vec3::UnitX()) > 0;
    muscle.name = freeName(body, scene, "muscle", !muscle.mirror ? "" : isLeft ? "_l" : "_r");
    muscle.origin = attachment(origin);
    muscle.insertion = attachment(insertion);
    muscle.radius = length / 16 / figure.character.space.metresPerUnit;
    muscle.place = {"Muscle tools"};
    scene.actor().rig.declaredMuscles.push_back(muscle);
    return muscle.name;
}

}  // namespace sinew
