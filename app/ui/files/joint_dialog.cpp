#include "app/ui/files/joint_dialog.hpp"

#include "app/ui/widgets.hpp"
#include "engine/animation/motion_reader.hpp"
#include "engine/animation/retarget/animal_performer.hpp"
#include "engine/animation/retarget/performer.hpp"
#include "engine/scene/joint_roles.hpp"

namespace sinew {

namespace {

/// The scene's keys are a human's words for both species.
std::string animalRole(std::string role) {
    for (const auto& [human, animal] :
         {std::pair{"clavicle", "scapula"}, {"wrist", "carpus"}, {"knee", "stifle"}, {"ankle", "hock"}})
        if (role.ends_with(human)) role.replace(role.find(human), std::string::npos, animal);
    return role;
}

}  // namespace

void JointDialog::open(const Model& model, const Path& clip) {
    const Scene& scene = model.scene;
    take_ = clip == scene.actor().motion ? scene.actor().take : "";
    const BvhClip joints = readJointClip(clip, take_);
    skeleton_ = openingSkeleton(joints);
    guess_ = model.body->figure.tetrapod.isOnAllFours ? identifyAnimal(joints, model.settings.upAxis).first
                                                      : identifyHumanoid(skeleton_);
    map_ = clip == scene.actor().motion ? scene.actor().jointMap : JointMap();
    clip_ = clip;
    fault_.clear();
    opening_ = true;
}

void JointDialog::drawRole(const std::string& role, int guess) {
    std::vector<std::string> names{"None"};
    for (const Joint& joint : skeleton_) names.push_back(joint.name);
    int chosen = guess + 1;
    if (map_.contains(role))
        chosen = static_cast<int>(std::find(names.begin() + 1, names.end(), map_[role]) - names.begin()) % count(names);
    ImGui::AlignTextToFramePadding();
    colouredText(map_.contains(role) ? kAccent : kText, displayName(guess_.isOnAllFours ? animalRole(role) : role));
    ImGui::SameLine(em(7));
    ImGui::SetNextItemWidth(em(11));
    const std::optional<int> choice = listField(fmt::format("##{}", role).c_str(), names, chosen);
    if (choice == guess + 1)
        map_.erase(role);
    else if (choice)
        map_[role] = *choice == 0 ? "" : names[*choice];
}

void JointDialog::draw(Workbench& bench, bool enterPressed) {
    if (!beginDialog("Joints of the clip", std::exchange(opening_, false), 40)) return;
    hint(fmt::format("Which joint of {} drives each part of the character.", clip_.filename().string()));
    ImGui::Spacing();
    const auto drawColumn = [&](const auto& isInColumn) {
        ImGui::BeginGroup();
        for (const auto& [role, joint] : jointRoles(guess_))
            if (isInColumn(role)) drawRole(role, *joint);
        ImGui::EndGroup();
    };
    drawColumn([](const std::string& role) { return role.find('_') == std::string::npos; });
    ImGui::Spacing();
    drawColumn([](const std::string& role) { return role.starts_with("left_"); });
    ImGui::SameLine(0, em(1.4F));
    drawColumn([](const std::string& role) { return role.starts_with("right_"); });
    ImGui::Dummy({0, em(0.4F)});
    if (!fault_.empty()) failureText(fault_);
    if (toolButton("Apply", "", true, em(6)) || enterPressed) {
        try {
            if (!mappedTetrapod(skeleton_, guess_, map_, clip_.filename().string()).isComplete())
                throw Error("Choose the joints.");
            bench.edit([&](Scene& scene) {
                scene.actor().motion = clip_;
                scene.actor().take = take_;
                scene.actor().jointMap = map_;
            });
            ImGui::CloseCurrentPopup();
        } catch (const Error& error) {
            fault_ = error.what();
        }
    }
    ImGui::SameLine();
    if (toolButton("Automatic", "Goes back to the joints that Sinew finds.", false, em(6))) map_.clear();
    endDialog();
}

}  // namespace sinew
