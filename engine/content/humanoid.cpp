#include "engine/content/humanoid.hpp"

#include "engine/content/fingers.hpp"
#include "engine/content/loose_bones.hpp"

namespace sinew {
namespace {

struct LimbKind {
    JointRole upper, middle, end;
    double lengthRatio;  ///< of the upper bone to the lower, in a typical adult
};
constexpr LimbKind kArm{JointRole::UpperArm, JointRole::Elbow, JointRole::Wrist, 1.15};
constexpr LimbKind kLeg{JointRole::Hip, JointRole::Knee, JointRole::Ankle, 1.0};

using Chain = std::vector<int>;
using ChainPair = std::array<Chain, 2>;

class Identifier {
public:
    explicit Identifier(const Skeleton& skeleton)
        : skeleton_(skeleton), children_(skeleton.size()), mainChild_(skeleton.size(), -1), sizes_(skeleton.size(), 1) {
        // Rigify's controls and mechanisms repeat the names of its deform bones.
        const bool isRigify = std::ranges::any_of(skeleton, [](const Joint& joint) {
            return isDeformBoneName(joint.name) && parseJointName(joint.name).role == JointRole::Wrist;
        });
        for (const Joint& joint : skeleton)
            names_.push_back(isRigify && !isDeformBoneName(joint.name) ? JointName() : parseJointName(joint.name));
        // A joint's main line leads to a named hand, foot or head if there is one, and else through the most joints.
        std::vector<double> ranks(skeleton.size(), 0);
        for (int j = count(skeleton) - 1; j >= 0; --j) {
            const JointRole role = names_[j].role;
            if (role == JointRole::Wrist || role == JointRole::Ankle || role == JointRole::Head) ranks[j] += 100;
            if (role == JointRole::Middle || role == JointRole::Toe) ranks[j] += 1.5;
            if (role == JointRole::Thumb || role == JointRole::Helper) ranks[j] -= 0.5;
            const int parent = skeleton[j].parent;
            if (parent < 0) continue;
            children_[parent].push_back(j);
            sizes_[parent] += sizes_[j];
            if (mainChild_[parent] >= 0 && ranks[j] + 1 < ranks[parent]) continue;
            mainChild_[parent] = j;
            ranks[parent] = ranks[j] + 1;
        }
    }

    [[nodiscard]] Tetrapod identify() const {
        std::vector<ChainPair> pairs = namedPairs();
        if (pairs.size() != 2) pairs = mirroredPairs();
        if (pairs.size() != 2) return loneArm();
        Tetrapod humanoid;
        for (const Side side : kSides) {
            humanoid.legs[side] = limbAlong(pairs[0][side], kLeg);
            humanoid.arms[side] = limbAlong(pairs[1][side], kArm);
            if (!humanoid.legs[side].exists() || !humanoid.arms[side].exists()) return {};
        }
        humanoid.chest = branchOf(pairs[1]);
        humanoid.hips = commonAncestor(skeleton_, humanoid.chest, branchOf(pairs[0]));
        if (humanoid.hips < 0) return {};
        humanoid.spine = chainBelow(skeleton_, humanoid.hips, humanoid.chest);
        findNeck(humanoid);
        // A 3ds Max Biped hangs its arms from its neck.
        if (names_[humanoid.chest].role == JointRole::Neck && humanoid.spine.size() > 1) {
            humanoid.neck.insert(humanoid.neck.begin(), humanoid.chest);
            humanoid.spine.pop_back();
            humanoid.chest = humanoid.spine.back();
        }
        orderSides(humanoid);
        return humanoid;
    }

private:
    [[nodiscard]] const Vec3& at(int joint) const { return skeleton_[joint].position(); }
    [[nodiscard]] double distance(int a, int b) const { return (at(a) - at(b)).norm(); }
    [[nodiscard]] int branchOf(const ChainPair& pair) const { return skeleton_[pair[0].front()].parent; }

    [[nodiscard]] Chain mainLine(int joint) const {
        Chain chain;
        for (; joint >= 0; joint = mainChild_[joint]) chain.push_back(joint);
        return chain;
    }

    [[nodiscard]] double lengthOf(std::span<const int> chain) const {
        double length = 0;
        for (int i = 1; i < count(chain); ++i) length += distance(chain[i - 1], chain[i]);
        return length;
    }

    /// The named hand or foot of one side that is farthest from the root, which an IK handle never is.
    [[nodiscard]] int namedEnd(JointRole role, Side side) const {
        int best = -1;
        std::size_t bestDepth = 2;
        for (int j = 0; j < count(skeleton_); ++j) {
            if (names_[j].role != role || names_[j].side != side || isWithin(skeleton_, j, best)) continue;
            const std::size_t depth = chainBelow(skeleton_, -1, j).size();
            if (depth <= bestDepth) continue;
            best = j;
            bestDepth = depth;
        }
        return best;
    }

    [[nodiscard]] Chain lineThrough(int branch, int end) const {
        Chain chain = chainBelow(skeleton_, branch, skeleton_[end].parent);
        for (const int joint : mainLine(end)) chain.push_back(joint);
        return chain;
    }

    /// Legs, then arms.
    [[nodiscard]] std::vector<ChainPair> namedPairs() const {
        std::vector<ChainPair> pairs;
        for (const JointRole role : {JointRole::Ankle, JointRole::Wrist}) {
            const int left = namedEnd(role, kLeft);
            const int right = namedEnd(role, kRight);
            const int branch = commonAncestor(skeleton_, left, right);
            if (branch >= 0 && branch != left && branch != right)
                pairs.push_back({lineThrough(branch, left), lineThrough(branch, right)});
        }
        return pairs;
    }

    /// The two longest pairs of sibling branches that match in size and length: legs, then arms.
    [[nodiscard]] std::vector<ChainPair> mirroredPairs() const {
        constexpr std::size_t kMostSiblings = 16;
        std::vector<std::pair<double, ChainPair>> found;
        for (const std::vector<int>& siblings : children_) {
            std::pair<double, ChainPair> best;
            for (std::size_t a = 0; a < siblings.size() && siblings.size() <= kMostSiblings; ++a) {
                for (std::size_t b = 0; b < a; ++b) {
                    const ChainPair pair{mainLine(siblings[a]), mainLine(siblings[b])};
                    const auto [shorter, longer] = std::minmax({lengthOf(pair[0]), lengthOf(pair[1])});
                    const bool alike = pair[0].size() == pair[1].size() && shorter > 0.85 * longer &&
                                       std::abs(sizes_[siblings[a]] - sizes_[siblings[b]]) <= 1;
                    if (alike && pair[0].size() >= 3 && shorter > best.first) best = {shorter, pair};
                }
            }
            if (best.first > 0) found.push_back(best);
        }
        std::sort(found.rbegin(), found.rend());
        if (found.size() < 2 || found[1].first < 0.35 * found[0].first) return {};
        const bool longerAreArms = isWithin(skeleton_, branchOf(found[0].second), branchOf(found[1].second));
        return {found[longerAreArms ? 1 : 0].second, found[longerAreArms ? 0 : 1].second};
    }

    /// The three joints that make two long bones of likely proportions. Twist joints between them are passed over.
    [[nodiscard]] Limb limbAlong(const Chain& chain, const LimbKind& kind) const {
        constexpr int kMostBetween = 4;
        const auto named = [&](int i, JointRole role) {
            return names_[chain[i]].role == role && (i == 0 || names_[chain[i - 1]].role != role) ? 1.0 : 0.0;
        };
        const int branch = skeleton_[chain[0]].parent;
        Limb limb;
        double best = -std::numeric_limits<double>::max();
        for (int i = 0; i < count(chain); ++i) {
            for (int j = i + 1; j < std::min(count(chain), i + 2 + kMostBetween); ++j) {
                for (int k = j + 1; k < std::min(count(chain), j + 2 + kMostBetween); ++k) {
                    const double upper = distance(chain[i], chain[j]);
                    const double lower = distance(chain[j], chain[k]);
                    if (std::min(upper, lower) <= 0.1 * std::max(upper, lower)) continue;
                    // A shoulder or hip does not lie where the two sides part.
                    const bool isCentral = branch >= 0 && distance(chain[i], branch) < 0.05 * upper;
                    const double score = 2 * std::log(std::min(upper, lower)) - (isCentral ? 2 : 0) -
                                         1.5 * std::abs(std::log(upper / lower / kind.lengthRatio)) -
                                         0.8 * (k - i - 2) + 2 * named(i, kind.upper) + 3 * named(j, kind.middle) +
                                         3 * named(k, kind.end);
                    if (score <= best) continue;
                    best = score;
                    limb = {-1, chain[i], chain[j], chain[k], -1};
                }
            }
        }
        if (!limb.exists()) return limb;
        const double small = 0.05 * limb.length(skeleton_);
        const double digitReach = kind.end == JointRole::Wrist ? 2 * small : small;  // past a metacarpal's base
        for (const int joint : chain) {
            if (joint < limb.upper && distance(joint, limb.upper) > small && limb.girdle < 0) limb.girdle = joint;
            if (joint > limb.end && distance(joint, limb.end) > digitReach && limb.digit < 0) limb.digit = joint;
        }
        if (kind.end == JointRole::Wrist && limb.digit >= 0 && names_[limb.digit].role != JointRole::Middle)
            if (const Fingers fingers = findFingers(skeleton_, limb.end); fingers.others.size() >= 3)
                limb.digit = fingers.others[1][0];
        return limb;
    }

    void findNeck(Tetrapod& humanoid) const {
        Chain line;
        for (const int child : children_[humanoid.chest]) {
            const auto carries = [&](const Limb& limb) { return isWithin(skeleton_, limb.upper, child); };
            if (std::ranges::any_of(humanoid.arms, carries) || std::ranges::any_of(humanoid.legs, carries)) continue;
            const JointRole role = names_[child].role;
            const bool isNamed = role == JointRole::Neck || role == JointRole::Head;
            const double side =
                distance(child, humanoid.arms[kLeft].upper) / distance(child, humanoid.arms[kRight].upper);
            if (isNamed ||
                (role != JointRole::Helper && std::abs(side - 1) < 0.2 && mainLine(child).size() > line.size()))
                line = mainLine(child);
            if (isNamed) break;
        }
        if (line.empty()) return;
        auto head = std::ranges::find_if(line, [&](int joint) { return names_[joint].role == JointRole::Head; });
        if (head == line.end())
            head = std::ranges::find_if(line, [&](int joint) { return children_[joint].size() != 1; });
        humanoid.head = *head;
        humanoid.neck.assign(line.begin(), head);
    }

    /// By name; else toes point forward, and without toes the figure faces +Z, or -Y when Z is up.
    void orderSides(Tetrapod& humanoid) const {
        const Vec3 up = humanoid.up(skeleton_).normalized();
        Vec3 forward = std::abs(up.z()) > 0.7 ? Vec3(-Vec3::UnitY()) : Vec3::UnitZ();
        if (humanoid.legs[kLeft].digit >= 0 && humanoid.legs[kRight].digit >= 0)
            forward = midpoint(skeleton_, humanoid.legs, &Limb::digit) - midpoint(skeleton_, humanoid.legs, &Limb::end);
        for (std::array<Limb, 2>* limbs : {&humanoid.legs, &humanoid.arms}) {
            const std::optional<Side> named = names_[(*limbs)[kLeft].end].side;
            const double leftward = up.cross(forward).dot(at((*limbs)[kLeft].upper) - at((*limbs)[kRight].upper));
            if (named ? *named == kRight : leftward < 0) std::swap((*limbs)[kLeft], (*limbs)[kRight]);
        }
    }

    [[nodiscard]] Tetrapod loneArm() const {
        Tetrapod humanoid;
        const int left = namedEnd(JointRole::Wrist, kLeft);
        const int right = namedEnd(JointRole::Wrist, kRight);
        if ((left < 0) == (right < 0)) return humanoid;
        Limb& arm = humanoid.arms[left >= 0 ? kLeft : kRight];
        arm = limbAlong(lineThrough(-1, std::max(left, right)), kArm);
        arm.girdle = -1;
        if (arm.exists()) humanoid.chest = skeleton_[arm.upper].parent;
        return humanoid;
    }

    const Skeleton& skeleton_;
    std::vector<JointName> names_;
    std::vector<std::vector<int>> children_;
    std::vector<int> mainChild_;
    std::vector<int> sizes_;
};

}  // namespace

Tetrapod identifyHumanoid(const Skeleton& skeleton) { return Identifier(skeleton).identify(); }

Tetrapod standingHumanoid(const Skeleton& skeleton) {
    const Tetrapod humanoid = identifyHumanoid(skeleton);
    return humanoid.isComplete() && !humanoid.standsUpright(skeleton) ? Tetrapod() : humanoid;
}

Mat3 uprightRotation(const Skeleton& skeleton) {
    const Tetrapod humanoid = standingHumanoid(skeleton);
    return rotationToYUp(humanoid.isComplete() ? nearestAxis(humanoid.up(skeleton)) : Vec3::UnitY());
}

int findBelow(const Skeleton& skeleton, int ancestor, JointRole role) {
    for (int j = ancestor + 1; j < count(skeleton); ++j)
        if (isWithin(skeleton, j, ancestor) && parseJointName(skeleton[j].name).role == role) return j;
    return -1;
}

}  // namespace sinew
