#include "engine/rigging/roles/role_guess.hpp"

#include <map>

#include "engine/content/fingers.hpp"
#include "engine/content/joint_segments.hpp"
#include "engine/core/text.hpp"
#include "solvers/geometry/triangle_tree.hpp"

namespace sinew {
namespace {

constexpr int kMostSamples = 256;      // on a shell
constexpr float kLeastFacing = 0.3F;   // cosine between a normal and the way from the bone, for a surface around it
constexpr float kLeastOutward = 0.2F;  // share of a skin that faces away from its bones; under half if it is lined
constexpr float kLeastOwn = 0.4F;      // share of that with no other skin under or around it
constexpr float kLeastInside = 0.7F;   // share of the view from an inner part that is skin; half from a worn one
// Shares of the largest skin's area, below which a shell is a trinket:
constexpr float kSmallestSkin = 0.01F;
constexpr float kSmallestStiffSkin = 0.1F;  // if it never bends
// Shares of the character's diagonal:
constexpr float kNearSkin = 0.03F;
constexpr float kClearOfSkin = 0.012F;
constexpr float kRayStep = 1e-5F;

struct ShellSample {
    Vec3f point;
    Vec3f bone;            ///< the nearest place on the bones that carry it
    bool isOutward;        ///< it faces away from there
    bool isFirst = false;  ///< and no other shell does so before it

    [[nodiscard]] Vec3f direction() const { return (point - bone).normalized(); }
    [[nodiscard]] float depth() const { return (point - bone).norm(); }
};

/// Pieces that are welded together, and get one role.
struct Shell {
    std::vector<MeshPiece*> pieces;
    std::vector<int> triangles;
    float area = 0;  ///< [m^2]
    bool isStiff = true;
    std::vector<ShellSample> samples;  ///< each stands for an equal area

    template <class Test>
    [[nodiscard]] float shareThat(const Test& test) const {
        return static_cast<float>(std::ranges::count_if(samples, test)) / static_cast<float>(count(samples));
    }
    void give(MeshRole role) const {
        for (MeshPiece* piece : pieces) piece->role = role;
    }
};

Vec3f faceNormal(const TriangleMesh& mesh, int triangle) {
    const auto& [a, b, c] = mesh.triangles[triangle];
    return (mesh.points[b] - mesh.points[a]).cross(mesh.points[c] - mesh.points[a]) / 2;
}

std::vector<Shell> guessedShells(const Character& character, std::span<MeshPiece> pieces) {
    std::map<int, Shell> byNumber;
    for (MeshPiece& piece : pieces) {
        if (!piece.isGuessed) continue;
        Shell& shell = byNumber[piece.shell];
        shell.pieces.push_back(&piece);
        shell.triangles.insert(shell.triangles.end(), piece.triangles.begin(), piece.triangles.end());
        shell.area += piece.area;
    }
    std::vector<Shell> shells;
    for (auto& [number, shell] : byNumber) {
        const auto first = character.weights[character.surface.triangles[shell.triangles[0]][0]];
        for (const int t : shell.triangles)
            for (const int p : character.surface.triangles[t])
                shell.isStiff = shell.isStiff && first.size() == 1 && std::ranges::equal(character.weights[p], first);
        shells.push_back(std::move(shell));
    }
    return shells;
}

void sampleShell(const Character& character, const JointSegments& segments, Shell& shell) {
    const TriangleMesh& surface = character.surface;
    const int wanted = std::min(kMostSamples, 2 * count(shell.triangles));
    float passed = 0;
    for (const int t : shell.triangles) {
        const Vec3f normal = faceNormal(surface, t);
        const auto& [a, b, c] = surface.triangles[t];
        const Vec3f point = (surface.points[a] + surface.points[b] + surface.points[c]) / 3;
        passed += normal.norm();
        for (int i = count(shell.samples);
             i < wanted && static_cast<float>(i) * shell.area <= passed * static_cast<float>(wanted); ++i) {
            Vec3f bone = Vec3f::Zero();
            for (const auto& [joint, weight] : character.weights[a])
                bone += weight * segments.nearest(joint, point.cast<double>()).cast<float>();
            shell.samples.push_back({point, bone, normal.normalized().dot((point - bone).normalized()) > kLeastFacing});
        }
    }
}

/// Some of a character's triangles, to cast rays at.
class Occluders {
public:
    Occluders(const TriangleMesh& surface, float diagonal) : mesh_{surface.points, {}}, diagonal_(diagonal) {}

    void add(const TriangleMesh& surface, std::span<const int> triangles, int owner) {
        for (const int t : triangles) mesh_.triangles.push_back(surface.triangles[t]);
        owners_.resize(mesh_.triangles.size(), owner);
    }
    void build() {
        if (!mesh_.triangles.empty()) tree_.emplace(mesh_);
    }
    [[nodiscard]] bool empty() const { return !tree_; }

    /// Whether the way from the bone to the sample leaves the inside of another owner's surface.
    [[nodiscard]] bool lieUnder(const ShellSample& sample, int owner) const {
        constexpr int kMostCrossings = 32;
        const Vec3f direction = sample.direction();
        float along = 0;
        for (int crossing = 0; crossing < kMostCrossings; ++crossing) {
            const std::optional<SurfaceHit> hit = cast(sample.bone + along * direction, direction);
            if (!hit) return false;
            along += hit->distance + kRayStep * diagonal_;
            if (along >= sample.depth()) return false;
            if (owners_[hit->triangle] != owner && isLeft(*hit, direction)) return true;
        }
        return false;
    }
    /// Whether they bound the sample's bone in its direction, or are met within `reach` [m] of that bone.
    [[nodiscard]] bool surround(const ShellSample& sample, float reach = 0) const {
        const std::optional<SurfaceHit> hit = cast(sample.bone, sample.direction());
        return hit && (isLeft(*hit, sample.direction()) || hit->distance < reach);
    }
    [[nodiscard]] bool standFor(const ShellSample& sample) const {
        return surround(sample, sample.depth() + kNearSkin * diagonal_);
    }
    [[nodiscard]] bool areNear(const Vec3f& point, float share = kNearSkin) const {
        return tree_ && tree_->nearestWithin(point, share * diagonal_);
    }
    [[nodiscard]] std::optional<SurfaceHit> cast(const Vec3f& origin, const Vec3f& direction) const {
        return tree_ ? tree_->cast(origin, direction) : std::nullopt;
    }

private:
    [[nodiscard]] bool isLeft(const SurfaceHit& hit, const Vec3f& direction) const {
        return faceNormal(mesh_, hit.triangle).dot(direction) > 0;
    }

    TriangleMesh mesh_;
    float diagonal_;  ///< [m]
    std::vector<int> owners_;
    std::optional<TriangleTree> tree_;
};

bool isNamedHair(const Character& character, const Shell& shell) {
    return std::ranges::all_of(shell.pieces, [&](const MeshPiece* piece) {
        const std::string name = lowerCase(character.meshes[piece->mesh].name);
        return name.find("hair") != std::string::npos && name.find("chair") == std::string::npos;
    });
}

/// Puts the shells that the bones see most of first. `all` holds what is known to be skin.
void sortByAreaSeen(const Character& character, Occluders all, std::vector<Shell>& shells) {
    constexpr float kUnseenWorth = 0.05F;  // so that size decides on a model that is inside out
    for (int s = 0; s < count(shells); ++s) all.add(character.surface, shells[s].triangles, s);
    all.build();
    const JointSegments segments(character.skeleton);
#pragma omp parallel for schedule(dynamic)
    for (int s = 0; s < count(shells); ++s) {
        sampleShell(character, segments, shells[s]);
        for (ShellSample& sample : shells[s].samples) sample.isFirst = sample.isOutward && !all.lieUnder(sample, s);
    }
    std::ranges::stable_sort(shells, std::greater(), [](const Shell& shell) {
        return shell.area * (kUnseenWorth + shell.shareThat(&ShellSample::isFirst));
    });
}

/// By joint: whether it is a finger's or a toe's. A lone chain below a wrist is a prop's.
std::vector<bool> digitJoints(const Skeleton& skeleton, const Tetrapod& tetrapod) {
    constexpr int kFewestFingers = 2;  // beside the thumb
    std::vector<bool> isDigit(skeleton.size(), false);
    for (const Limb& limb : tetrapod.limbs()) {
        if (!limb.exists()) continue;
        Fingers fingers = findFingers(skeleton, limb.end);
        if (count(fingers.others) < kFewestFingers) continue;
        fingers.others.push_back(fingers.thumb);
        for (const std::vector<int>& digit : fingers.others)
            for (const int joint : digit) isDigit[joint] = true;
    }
    return isDigit;
}

/// A finger or a toe that was modelled apart: it bends, and is all that covers the joints that carry it.
bool isLooseDigit(const Character& character, const std::vector<bool>& isDigit, const Shell& shell,
                  const Occluders& skin) {
    constexpr float kLeastBare = 0.6F;  // of its area; its root lies in the hand
    float lead = 0;                     // of the digits' weights over all others
    for (const int t : shell.triangles)
        for (const auto& [joint, weight] : character.weights[character.surface.triangles[t][0]])
            lead += isDigit[joint] ? weight : -weight;
    const auto isBare = [&](const ShellSample& sample) { return sample.isFirst && !skin.surround(sample); };
    return !shell.isStiff && lead > 0 && shell.shareThat(isBare) > kLeastBare;
}

bool standsForBody(const Shell& shell, const Occluders& skin, float largestSkin) {
    if (shell.area < (shell.isStiff ? kSmallestStiffSkin : kSmallestSkin) * largestSkin) return false;
    const float outward = shell.shareThat(&ShellSample::isOutward);
    const float own =
        shell.shareThat([&](const ShellSample& sample) { return sample.isFirst && !skin.standFor(sample); });
    return outward > kLeastOutward && own > kLeastOwn * outward;
}

/// An open sheet that rests on the body, and much of which hangs well clear of it below that.
bool isClearlyLoose(const Character& character, const Shell& shell, const Occluders& skin, float largestSkin) {
    constexpr float kSmallestGarment = 0.06F;  // of the skin's area
    constexpr float kLeastClear = 0.35F;       // of its own
    constexpr float kLeastRim = 0.5F;          // over the root of that
    std::map<std::pair<int, int>, int> uses;
    for (const int t : shell.triangles)
        for (int c = 0; c < 3; ++c)
            ++uses[std::minmax(character.surface.triangles[t][c], character.surface.triangles[t][(c + 1) % 3])];
    float rim = 0;
    for (const auto& [edge, used] : uses)
        if (used == 1) rim += (character.surface.points[edge.first] - character.surface.points[edge.second]).norm();
    std::array<Vec2f, 2> heights{Vec2f::Zero(), Vec2f::Zero()};  // sums and counts, of what is snug and what is clear
    for (const ShellSample& sample : shell.samples)
        heights[skin.areNear(sample.point, kClearOfSkin) ? 0 : 1] += Vec2f(sample.point.y(), 1);
    return shell.area > kSmallestGarment * largestSkin && rim > kLeastRim * std::sqrt(shell.area) &&
           heights[0].y() > 0 && heights[1].y() > kLeastClear * static_cast<float>(shell.samples.size()) &&
           heights[1].x() / heights[1].y() < heights[0].x() / heights[0].y();
}

/// Lashes and the like are one thing in hundreds of pieces, of which some would be rigid by chance.
void joinStrandRoles(std::span<MeshPiece> pieces) {
    constexpr int kMostSeparatePieces = 64;
    std::map<int, std::vector<MeshPiece*>> byMesh;
    for (MeshPiece& piece : pieces) byMesh[piece.mesh].push_back(&piece);
    for (const auto& [mesh, own] : byMesh) {
        const auto rigid = std::ranges::count(own, MeshRole::Rigid, &MeshPiece::role);
        const auto following = std::ranges::count(own, MeshRole::Follow, &MeshPiece::role);
        if (count(own) <= kMostSeparatePieces || rigid + following < count(own)) continue;
        for (MeshPiece* piece : own)
            if (piece->isGuessed) piece->role = rigid > following ? MeshRole::Rigid : MeshRole::Follow;
    }
}

MeshRole roleOverSkin(const Shell& shell, const Occluders& skin) {
    if (!shell.isStiff) return MeshRole::Follow;
    constexpr int kAxes = 3;
    float inside = 0;
    for (int axis = 0; axis < kAxes; ++axis)
        for (const float sign : {-1.0F, 1.0F})
            inside += shell.shareThat([&](const ShellSample& sample) {
                return skin.cast(sample.point, sign * Vec3f::Unit(axis)).has_value();
            });
    const float near = shell.shareThat([&](const ShellSample& sample) { return skin.areNear(sample.point); });
    return inside > 2 * kAxes * kLeastInside || near < 0.5F ? MeshRole::Rigid : MeshRole::Follow;
}

}  // namespace

void guessRoles(const Character& character, const Tetrapod& tetrapod, std::span<MeshPiece> pieces) {
    std::vector<Shell> shells = guessedShells(character, pieces);
    if (shells.empty() || pieces.size() == 1) return;
    Occluders skin(character.surface, boundsOf(character.surface.points).diagonal().norm());
    float largestSkin = 0;
    for (const MeshPiece& piece : pieces) {
        if (piece.isGuessed || piece.role != MeshRole::Skin) continue;
        skin.add(character.surface, piece.triangles, -1);
        largestSkin = std::max(largestSkin, piece.area);
    }
    if (character.skeleton.empty()) {  // only size is left to go by
        for (const Shell& shell : shells) largestSkin = std::max(largestSkin, shell.area);
        for (const Shell& shell : shells)
            shell.give(shell.area >= kSmallestStiffSkin * largestSkin ? MeshRole::Skin : MeshRole::Follow);
        return;
    }
    sortByAreaSeen(character, skin, shells);
    skin.build();
    const std::vector<bool> isDigit = digitJoints(character.skeleton, tetrapod);
    std::vector<const Shell*> others;
    for (const Shell& shell : shells) {
        if (!skin.empty() && (isNamedHair(character, shell) || !(standsForBody(shell, skin, largestSkin) ||
                                                                 isLooseDigit(character, isDigit, shell, skin)))) {
            others.push_back(&shell);
            continue;
        }
        shell.give(MeshRole::Skin);
        largestSkin = std::max(largestSkin, shell.area);
        skin.add(character.surface, shell.triangles, -1);
        skin.build();
    }
    for (const Shell* shell : others)
        shell->give(isNamedHair(character, *shell)                         ? MeshRole::Hair
                    : isClearlyLoose(character, *shell, skin, largestSkin) ? MeshRole::Cloth
                                                                           : roleOverSkin(*shell, skin));
    joinStrandRoles(pieces);
}

}  // namespace sinew
