#include "engine/content/quadruped.hpp"

#include <bit>

#include "engine/content/humanoid.hpp"
#include "engine/core/text.hpp"

namespace sinew {
namespace {

using LegChain = std::vector<int>;

struct LegPair {
    std::array<LegChain, 2> chains;
    double drop;  ///< from the highest joint to the lowest
};

/// What a joint of a standing leg is like. Heights are shares of the back's, as in dogs, foxes, horses and cattle.
struct StationPrior {
    double height, spread;
    double worth;  ///< of finding it
    double bend;   ///< 1 if the joint points forward, and -1 if back
};
using LegPrior = std::array<StationPrior, kStations>;
constexpr LegPrior kForeleg{
    {{1, 0.1, 0.7, 0}, {0.8, 0.1, 2, 0}, {0.55, 0.1, 2, -1}, {0.24, 0.12, 2, 0}, {0.11, 0.07, 1.4, 0}}};
constexpr LegPrior kHindLeg{
    {{1, 0.08, 0.7, 0}, {0.87, 0.1, 2, 0}, {0.6, 0.1, 2, 1}, {0.3, 0.13, 2, -1}, {0.1, 0.07, 1.4, 0}}};

class QuadrupedFinder {
public:
    explicit QuadrupedFinder(const Skeleton& skeleton) : skeleton_(skeleton), children_(skeleton.size()) {
        for (int j = 0; j < count(skeleton); ++j)
            if (skeleton[j].parent >= 0) children_[skeleton[j].parent].push_back(j);
    }

    [[nodiscard]] Tetrapod find() {
        constexpr double kSteepestTrunk = 40 * kDegree;
        std::vector<LegPair> pairs = standingPairs();
        if (pairs.size() != 2) return {};
        const Vec3 trunk = rootOf(pairs[0]) - rootOf(pairs[1]);
        const Vec3 level = across(trunk, Vec3::UnitY());
        if (angleBetween(trunk, level) > kSteepestTrunk || level.norm() < 0.3 * pairs[0].drop) return {};
        const auto [ahead, aheadScore] = facing(pairs[0], pairs[1]);
        const auto [back, backScore] = facing(pairs[1], pairs[0]);
        return aheadScore >= backScore ? ahead : back;
    }

private:
    [[nodiscard]] const Vec3& at(int joint) const { return skeleton_[joint].position(); }
    [[nodiscard]] int parentOf(const LegPair& pair) const { return skeleton_[pair.chains[0][0]].parent; }
    [[nodiscard]] Vec3 rootOf(const LegPair& pair) const { return (at(pair.chains[0][0]) + at(pair.chains[1][0])) / 2; }
    [[nodiscard]] bool isNamed(int joint, std::string_view word) const {
        return lowerCase(skeleton_[joint].name).find(word) != std::string::npos;
    }

    /// The line from `first` down the hierarchy to the joint that scores most.
    template <class Score>
    [[nodiscard]] LegChain lineFrom(int first, const Score& score) const {
        int best = first;
        for (int j = first; j < count(skeleton_); ++j)
            if (isWithin(skeleton_, j, first) && score(j) >= score(best)) best = j;
        return chainBelow(skeleton_, skeleton_[first].parent, best);
    }

    [[nodiscard]] double lengthOf(const LegChain& chain) const {
        double length = 0;
        for (int i = 1; i < count(chain); ++i) length += (at(chain[i]) - at(chain[i - 1])).norm();
        return length;
    }

    [[nodiscard]] double topOf(const LegChain& chain) const {
        double top = at(skeleton_[chain[0]].parent).y();
        for (const int joint : chain) top = std::max(top, at(joint).y());
        return top;
    }

    [[nodiscard]] bool areMirrored(const LegChain& a, const LegChain& b) const {
        constexpr double kTolerance = 0.05;  // of a leg's length
        const int joints = std::min(count(a), count(b));
        const Vec3& parent = at(skeleton_[a[0]].parent);
        double misfit = std::abs((at(a[0]) - parent).norm() - (at(b[0]) - parent).norm());
        for (int i = 1; i < joints; ++i)
            misfit += std::abs((at(a[i]) - at(a[i - 1])).norm() - (at(b[i]) - at(b[i - 1])).norm());
        // A fore leg and a hind one may be alike too, but start a trunk's length apart.
        return joints >= 3 && misfit < kTolerance * lengthOf(a) && (at(a[0]) - at(b[0])).norm() < 0.8 * lengthOf(a);
    }

    /// The pairs that reach the ground, which toes and ears are too short to be taken for.
    [[nodiscard]] std::vector<LegPair> standingPairs() {
        constexpr int kMostSiblings = 16;
        std::vector<LegPair> pairs;
        for (const std::vector<int>& siblings : children_) {
            if (count(siblings) < 2 || count(siblings) > kMostSiblings) continue;
            std::vector<LegChain> chains;
            chains.reserve(siblings.size());
            for (const int first : siblings) chains.push_back(lineFrom(first, [&](int j) { return -at(j).y(); }));
            for (int a = 0; a < count(chains); ++a) {
                int twin = -1;
                const auto apart = [&](int b) { return (at(siblings[a]) - at(siblings[b])).norm(); };
                for (int b = a + 1; b < count(chains); ++b)
                    if (areMirrored(chains[a], chains[b]) && (twin < 0 || apart(b) < apart(twin))) twin = b;
                if (twin < 0) continue;
                const double foot = std::min(at(chains[a].back()).y(), at(chains[twin].back()).y());
                pairs.push_back({{chains[a], chains[twin]}, topOf(chains[a]) - foot});
                chains[twin].resize(1);
            }
        }
        if (pairs.empty()) return pairs;
        const LegPair longest = std::ranges::max(pairs, {}, &LegPair::drop);
        floor_ = topOf(longest.chains[0]) - longest.drop;
        std::erase_if(pairs, [&](const LegPair& pair) {
            return pair.drop < 0.45 * longest.drop || topOf(pair.chains[0]) - pair.drop > floor_ + 0.3 * longest.drop;
        });
        // A leg's last joint may be as high as the hock, and the ground is nearly always at y = 0.
        floor_ = floor_ > -0.03 * longest.drop && floor_ < 0.6 * longest.drop ? 0 : floor_ - 0.05 * longest.drop;
        return pairs;
    }

    /// Of the joints that `chosen` picks from `chain`, at the `stations` that are picked; both are sets of bits.
    [[nodiscard]] std::pair<Limb, double> readLeg(const LegChain& chain, unsigned chosen, unsigned stations,
                                                  const LegPrior& prior, const Vec3& forward, double height) const {
        constexpr double kBendWorth = 0.7;
        constexpr double kGapCost = 0.8;  // of a joint that is passed over
        const int gaps = static_cast<int>(std::bit_width(chosen)) - std::countr_zero(chosen) - std::popcount(chosen);
        std::vector<std::pair<int, int>> picks;  // station and joint
        for (; stations != 0; stations &= stations - 1, chosen &= chosen - 1)
            picks.emplace_back(std::countr_zero(stations), chain[std::countr_zero(chosen)]);
        double score = -kGapCost * gaps;
        std::vector<int> joints;
        Limb limb;
        for (int i = 0; i < count(picks); ++i) {
            const auto [station, joint] = picks[i];
            const StationPrior& usual = prior[station];
            score += usual.worth - std::pow(((at(joint).y() - floor_) / height - usual.height) / usual.spread, 2) / 2;
            if (i > 0 && i + 1 < count(picks)) {
                const Vec3 in = (at(joint) - at(picks[i - 1].second)).normalized();
                const Vec3 out = (at(picks[i + 1].second) - at(joint)).normalized();
                score += kBendWorth * usual.bend * std::tanh(3 * forward.dot(in - out));
            }
            if (station == kGirdle) {
                limb.girdle = joint;
                continue;
            }
            if (station > kUpper + count(joints) && limb.skipped == kStations)
                limb.skipped = static_cast<Station>(station - 1);
            joints.push_back(joint);
        }
        joints.resize(4, -1);
        std::tie(limb.upper, limb.middle, limb.end, limb.digit) =
            std::tuple(joints[0], joints[1], joints[2], joints[3]);
        return {limb, limb.end >= 0 ? score : kUnfit};
    }

    [[nodiscard]] std::pair<Limb, double> bestLeg(LegChain chain, const LegPrior& prior, const Vec3& forward,
                                                  double height) const {
        constexpr int kMostJoints = 12;
        chain.resize(std::min(count(chain), kMostJoints));
        std::pair best(Limb(), kUnfit);
        for (unsigned stations = 0; stations < 1U << kStations; ++stations) {
            for (unsigned chosen = 0; chosen < 1U << chain.size() && std::popcount(stations >> 1U) >= 3; ++chosen) {
                if (std::popcount(chosen) != std::popcount(stations)) continue;
                if (const auto leg = readLeg(chain, chosen, stations, prior, forward, height); leg.second > best.second)
                    best = leg;
            }
        }
        return best;
    }

    /// The line that leaves the trunk farthest along `way`, from one of `trunk`'s joints.
    [[nodiscard]] LegChain extension(const Tetrapod& rig, const std::vector<int>& trunk, const Vec3& from,
                                     const Vec3& way, double reach) const {
        LegChain best;
        double most = 0.1 * reach;
        const Vec3 left = Vec3::UnitY().cross(way);
        for (const int joint : trunk) {
            for (const int child : children_[joint]) {
                if (std::ranges::any_of(rig.limbs(),
                                        [&](const Limb& limb) { return isWithin(skeleton_, limb.upper, child); }))
                    continue;
                const LegChain line = lineFrom(child, [&](int j) {
                    return (at(j) - at(child)).norm() - std::abs(left.dot(at(j) - at(child))) / 2;
                });
                const double score =
                    way.dot(at(line.back()) - from) + lengthOf(line) - 4 * std::abs(left.dot(at(child) - from));
                if (way.dot(at(line.back()) - from) <= 0 || score <= most) continue;
                most = score;
                best = line;
            }
        }
        return best;
    }

    void findHead(const LegChain& line, Tetrapod& rig) const {
        auto head = std::ranges::find_if(line, [&](int j) { return isNamed(j, "head") || isNamed(j, "skull"); });
        if (head == line.end())
            head = std::find_if(line.begin() + (line.size() > 1 ? 1 : 0), line.end(),
                                [&](int j) { return children_[j].size() != 1; });
        if (head == line.end()) return;
        rig.head = *head;
        for (int j = count(skeleton_) - 1; j > rig.head; --j)
            if (isWithin(skeleton_, j, rig.head) && (isNamed(j, "jaw") || isNamed(j, "mandib"))) rig.jaw = j;
    }

    /// The reading in which `fore` are the forelegs, and how likely it is.
    [[nodiscard]] std::pair<Tetrapod, double> facing(const LegPair& fore, const LegPair& hind) const {
        constexpr double kNameWorth = 4;
        const Vec3 forward = across(rootOf(fore) - rootOf(hind), Vec3::UnitY()).normalized();
        Tetrapod rig;
        rig.isOnAllFours = true;
        rig.hips = parentOf(hind);
        rig.chest = parentOf(fore);
        if (commonAncestor(skeleton_, rig.hips, rig.chest) < 0) return {{}, kUnfit};
        rig.connect(skeleton_);
        std::vector<int> trunk = rig.spine;
        trunk.push_back(rig.hips);
        double back = floor_;
        for (const int joint : trunk) back = std::max(back, at(joint).y());
        double score = 0;
        for (const bool isFore : {true, false}) {
            const LegPair& pair = isFore ? fore : hind;
            const auto sideways = [&](int i) {
                return Vec3::UnitY().cross(forward).dot(at(pair.chains[i][0]) + at(pair.chains[i][1]));
            };
            for (const Side side : kSides) {
                const LegChain& chain = pair.chains[(sideways(0) > sideways(1)) == (side == kLeft) ? 0 : 1];
                const auto [limb, fit] = bestLeg(chain, isFore ? kForeleg : kHindLeg, forward,
                                                 std::max(topOf(chain), (topOf(chain) + back) / 2) - floor_);
                if (fit <= 0) return {{}, kUnfit};
                (isFore ? rig.arms : rig.legs)[side] = limb;
                score += fit / 2;
            }
        }
        const LegChain ahead = extension(rig, trunk, rootOf(fore), forward, fore.drop);
        rig.tail = extension(rig, trunk, rootOf(hind), -forward, hind.drop);
        findHead(ahead, rig);
        rig.connect(skeleton_);
        const auto mentions = [&](const LegChain& line, std::string_view word) {
            return std::ranges::any_of(line, [&](int j) { return isNamed(j, word); }) ? kNameWorth : 0;
        };
        score += mentions(ahead, "head") + mentions(ahead, "neck") + mentions(rig.tail, "tail");
        // Without names, a head is carried higher than a tail's tip, and branches.
        if (rig.head >= 0)
            score += 1 + 3 * (at(rig.head).y() - back) / fore.drop + (children_[rig.head].size() > 1 ? 1 : 0);
        return {rig, score};
    }

    static constexpr double kUnfit = -1e9;
    const Skeleton& skeleton_;
    std::vector<std::vector<int>> children_;
    double floor_ = 0;
};

}  // namespace

Tetrapod identifyQuadruped(const Skeleton& skeleton) { return QuadrupedFinder(skeleton).find(); }

Tetrapod identifyTetrapod(const Skeleton& skeleton) {
    Tetrapod humanoid = standingHumanoid(skeleton);
    if (humanoid.isComplete()) return humanoid;
    const Tetrapod quadruped = identifyQuadruped(skeleton);
    return quadruped.isComplete() ? quadruped : humanoid;
}

}  // namespace sinew
