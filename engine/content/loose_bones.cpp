#include "engine/content/loose_bones.hpp"

#include <map>

#include "engine/content/humanoid.hpp"
#include "engine/core/text.hpp"

namespace sinew {
namespace {

/// What each part hangs from: the first of these that the rig has. "pelvis" and "chest" are places on the trunk.
const std::map<std::string, std::string_view> kLooseParents{
    {"pelvis", "pelvis"},    {"thigh", "pelvis"}, {"shin", "thigh"},     {"foot", "shin"},
    {"toe", "foot"},         {"breast", "chest"}, {"shoulder", "chest"}, {"upperarm", "shoulder chest"},
    {"forearm", "upperarm"}, {"hand", "forearm"}, {"palm", "hand"},      {"thumb", "hand"},
    {"findex", "hand"},      {"fmiddle", "hand"}, {"fring", "hand"},     {"fpinky", "hand"}};

/// "DEF-upper_arm.L.001" is of the part "upperarml". All of the trunk is one part.
std::string partOfBone(std::string_view name) {
    std::string part = plainJointName(name).substr(3);
    std::erase_if(part, [](char c) { return c >= '0' && c <= '9'; });
    return part == "hips" || part == "chest" || part == "neck" || part == "head" ? "spine" : part;
}

class BoneConnector {
public:
    explicit BoneConnector(const Skeleton& skeleton) : skeleton_(skeleton) {
        for (int j = 0; j < count(skeleton); ++j) {
            parents.push_back(skeleton[j].parent);
            if (isDeformBoneName(skeleton[j].name)) parts_[partOfBone(skeleton[j].name)].push_back(j);
        }
        for (const char* part : {"spine", "upperarml", "upperarmr", "thighl", "thighr"})
            if (!parts_.contains(part)) return;
        for (auto& [part, joints] : parts_)
            std::ranges::stable_sort(joints, {}, [&](int j) { return plainJointName(skeleton[j].name); });
        const auto middle = [&](const std::string& part) -> Vec3 {
            return (at(parts_.at(part + "l")[0]) + at(parts_.at(part + "r")[0])) / 2;
        };
        const Vec3 up = middle("upperarm") - middle("thigh");
        std::vector<int>& trunk = parts_.at("spine");
        std::ranges::stable_sort(trunk, {}, [&](int j) { return up.dot(at(j)); });
        chest_ = trunk[0];
        for (const int j : trunk)
            if (up.dot(at(j) - middle("upperarm")) < -0.05 * up.squaredNorm()) chest_ = j;
        for (const auto& [part, joints] : parts_)
            for (int i = 0; i < count(joints); ++i)
                attach(joints[i], i > 0 && !part.starts_with("palm") ? joints[i - 1] : parentOf(part, joints[i]));
    }

    std::vector<int> parents;

private:
    [[nodiscard]] const Vec3& at(int joint) const { return skeleton_[joint].position(); }

    [[nodiscard]] int parentOf(const std::string& part, int joint) const {
        if (part == "spine") return -1;
        const std::vector<int>& trunk = parts_.at("spine");
        const auto known = kLooseParents.find(part.substr(0, part.size() - 1));
        for (const std::string_view above : split(known == kLooseParents.end() ? "" : known->second, " ")) {
            if (above == "pelvis" || above == "chest") return above == "chest" ? chest_ : trunk[0];
            if (const auto found = parts_.find(std::string(above) + part.back()); found != parts_.end())
                return found->second.back();
        }
        // Any other goes with the nearest bone of the body, and one of the face with the head.
        std::pair nearest(std::numeric_limits<double>::max(), -1);
        for (const auto& [other, joints] : parts_)
            if (other == "spine" || kLooseParents.contains(other.substr(0, other.size() - 1)))
                for (const int j : joints)
                    if (other != part) nearest = std::min(nearest, {(at(j) - at(joint)).norm(), j});
        const auto onTrunk = std::ranges::find(trunk, nearest.second);
        return onTrunk != trunk.end() && onTrunk > std::ranges::find(trunk, chest_) ? trunk.back() : nearest.second;
    }

    void attach(int joint, int parent) {
        if (parent < 0) return;
        for (int above = skeleton_[joint].parent; above >= 0; above = skeleton_[above].parent)
            if (isDeformBoneName(skeleton_[above].name)) return;
        for (int above = parent; above >= 0; above = parents[above])
            if (above == joint) return;
        parents[joint] = parent;
    }

    const Skeleton& skeleton_;
    std::map<std::string, std::vector<int>> parts_;  ///< the joints of each, from the trunk outward
    int chest_ = -1;
};

}  // namespace

bool isDeformBoneName(std::string_view name) {
    name.remove_prefix(name.find_last_of(":|") + 1);
    return name.size() > 4 && (name.starts_with("DEF-") || name.starts_with("DEF_"));
}

std::optional<ConnectedSkeleton> connectLooseBones(const Skeleton& skeleton) {
    const std::vector<int> parents = BoneConnector(skeleton).parents;
    if (std::ranges::equal(parents, skeleton, {}, {}, &Joint::parent)) return std::nullopt;
    ConnectedSkeleton connected;
    std::vector<int> numbers(skeleton.size(), -1);
    for (int j = 0; j < count(skeleton); ++j) {
        std::vector<int> waiting;  // parents come first
        for (int above = j; above >= 0 && numbers[above] < 0; above = parents[above]) waiting.push_back(above);
        for (; !waiting.empty(); waiting.pop_back()) {
            const int source = waiting.back();
            numbers[source] = count(connected.sources);
            connected.sources.push_back(source);
            connected.skeleton.emplace_back(skeleton[source]).parent =
                parents[source] < 0 ? -1 : numbers[parents[source]];
        }
    }
    return connected;
}

void connectLooseBones(Character& character) {
    std::optional<ConnectedSkeleton> connected = connectLooseBones(character.skeleton);
    if (!connected) return;
    std::vector<int> numbers(connected->sources.size());
    for (int j = 0; j < count(numbers); ++j) numbers[connected->sources[j]] = j;
    Weights weights;
    for (int p = 0; p < character.weights.size(); ++p) {
        std::vector<Influence> row(character.weights[p].begin(), character.weights[p].end());
        for (Influence& influence : row) influence.joint = numbers[influence.joint];
        weights.push(row);
    }
    character.weights = std::move(weights);
    for (Mesh& mesh : character.meshes)
        for (int j = 0; const Eigen::Affine3d& joint : std::vector(mesh.rebinding))
            mesh.rebinding[numbers[j++]] = joint;
    character.skeleton = std::move(connected->skeleton);
    character.changeSpace(1, uprightRotation(character.skeleton));
}

}  // namespace sinew
