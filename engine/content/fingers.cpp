#include "engine/content/fingers.hpp"

#include "engine/content/joint_names.hpp"

namespace sinew {
namespace {

using Digit = std::vector<int>;

double jointGap(const Skeleton& skeleton, int a, int b) {
    return (skeleton[a].position() - skeleton[b].position()).norm();
}

/// The unbranched runs that end in a leaf. Leaves beside a run are helper joints.
std::vector<Digit> digitsBelow(const Skeleton& skeleton, int wrist) {
    std::vector<int> branches(skeleton.size(), 0);  // children that have children
    std::vector<int> farthestChild(skeleton.size(), -1);
    for (int j = count(skeleton) - 1; j > wrist; --j) {
        if (!isWithin(skeleton, j, wrist)) continue;
        const int parent = skeleton[j].parent;
        if (farthestChild[j] >= 0) ++branches[parent];
        int& farthest = farthestChild[parent];
        if (farthest < 0 || jointGap(skeleton, j, parent) > jointGap(skeleton, farthest, parent)) farthest = j;
    }
    std::vector<Digit> digits;
    for (int j = wrist + 1; j < count(skeleton); ++j) {
        if (farthestChild[j] < 0 || branches[j] > 0) continue;
        int palm = skeleton[j].parent;
        while (palm != wrist && branches[palm] == 1) palm = skeleton[palm].parent;
        digits.push_back(chainBelow(skeleton, palm, farthestChild[j]));
    }
    // Beside named fingers, a run of another name is a prop's.
    const auto isUnnamed = [&](const Digit& digit) {
        return parseJointName(skeleton[digit[1]].name).role == JointRole::Unknown;
    };
    if (count(digits) - std::ranges::count_if(digits, isUnnamed) >= 3) std::erase_if(digits, isUnnamed);
    return digits;
}

}  // namespace

Fingers findFingers(const Skeleton& skeleton, int wrist) {
    Fingers fingers{{}, digitsBelow(skeleton, wrist)};
    std::vector<Digit>& others = fingers.others;
    auto thumb = std::ranges::find_if(
        others, [&](const Digit& digit) { return parseJointName(skeleton[digit[0]].name).role == JointRole::Thumb; });
    const auto knuckleOf = [&](const Digit& digit) {
        const bool startsInPalm = jointGap(skeleton, digit[0], digit[1]) > jointGap(skeleton, wrist, digit[0]);
        return digit[startsInPalm ? 1 : 0];
    };
    if (thumb == others.end() && others.size() >= 2 &&
        parseJointName(skeleton[others[0][0]].name).role != JointRole::Index)
        thumb = std::ranges::min_element(others, {}, [&](const Digit& digit) {
            return jointGap(skeleton, wrist, knuckleOf(digit)) + jointGap(skeleton, wrist, digit.back());
        });
    if (thumb != others.end()) {
        fingers.thumb = *thumb;
        others.erase(thumb);
    }
    for (Digit& digit : others)
        if (knuckleOf(digit) != digit[0]) digit.erase(digit.begin());
    std::erase_if(others, [](const Digit& digit) { return digit.size() < 2; });
    if (fingers.thumb.empty() || others.size() < 2) return fingers;

    // The knuckles lie in a row, and the thumb beyond one end of it.
    Vec3 middle = Vec3::Zero();
    for (const Digit& digit : others) middle += skeleton[digit[0]].position() / count(others);
    const auto offset = [&](const Digit& digit) -> Vec3 { return skeleton[digit[0]].position() - middle; };
    const Vec3 along = (middle - skeleton[wrist].position()).normalized();
    Vec3 row =
        across(offset(std::ranges::max(others, {}, [&](const Digit& digit) { return offset(digit).norm(); })), along);
    if (row.dot(skeleton[fingers.thumb[1]].position() - middle) > 0) row = -row;
    std::ranges::stable_sort(others, {}, [&](const Digit& digit) { return row.dot(offset(digit)); });
    return fingers;
}

}  // namespace sinew
