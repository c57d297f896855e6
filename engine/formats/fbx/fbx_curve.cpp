#include "engine/formats/fbx/fbx_curve.hpp"

#include <bit>
#include <utility>

namespace sinew {
namespace {

enum KeyFlag : std::uint32_t {
    kStepped = 0x2,
    kCubic = 0x8,
    kStepsAtOnce = 0x100,  ///< to the next key's value
    kTensionTangent = 0x200,
    kUserTangent = 0x400,
    kFlatByEqual = 0x1000,
    kIgnoresSpacing = 0x2000,
    kNeverOvershoots = 0x4000,
    kWeightedOut = 0x1000000,
    kWeightedNextIn = 0x2000000
};

double bezier(double a, double b, double c, double d, double t) {
    const double middle = mix(b, c, t);
    return mix(mix(mix(a, b, t), middle, t), mix(middle, mix(c, d, t), t), t);
}

}  // namespace

FbxCurve::FbxCurve(FbxScene& scene, const FbxObject& curve) {
    FbxFile& file = scene.file;
    for (const std::int64_t tick : file.array<std::int64_t>(curve["KeyTime"]))
        times.push_back(static_cast<double>(tick) / scene.ticksPerSecond);
    for (const float value : file.array<float>(curve["KeyValueFloat"])) keys_.push_back({value});
    // Keys share their flags, and four words of data, in runs.
    const std::vector<int> flags = file.array<int>(curve["KeyAttrFlags"]);
    const std::vector<int> runs = file.array<int>(curve["KeyAttrRefCount"]);
    std::vector<std::uint32_t> data = file.words(curve["KeyAttrDataFloat"]);
    if (keys_.size() != times.size() || flags.size() != runs.size() || !std::ranges::is_sorted(times))
        file.fail("has a curve whose keys are out of order, or do not fit their times");
    data.resize(4 * std::max<std::size_t>(runs.size(), 1));
    for (int key = 0, run = 0, used = 0; key < count(keys_); ++key, ++used) {
        for (; run + 1 < count(runs) && used >= runs[run]; ++run) used = 0;
        keys_[key].flags = flags.empty() ? 0 : flags[run];
        setTangents(key, std::span(data).subspan(4 * static_cast<std::size_t>(run), 4));
    }
    for (int side = 0; side < 2; ++side) {
        const FbxRecord& rule = curve[side == 0 ? "Pre-Extrapolation" : "Post-Extrapolation"];
        const FbxValue type = rule["Type"].value();
        const std::int64_t repeats = rule["Repetition"] ? rule["Repetition"].value().whole() : -1;
        beyond_[side] = {type.bytes.size() == 1 ? type.bytes[0] : static_cast<char>(type.whole()),
                         repeats < 0 ? std::numeric_limits<double>::max() : static_cast<double>(repeats)};
    }
}

bool FbxCurve::varies() const {
    return std::ranges::any_of(keys_, [&](const Key& key) { return key.value != keys_[0].value; });
}

/// 0 past either end.
double FbxCurve::chordSlope(int from, int to) const {
    if (from < 0 || to >= count(keys_) || times[to] <= times[from]) return 0;
    return (static_cast<double>(keys_[to].value) - keys_[from].value) / (times[to] - times[from]);
}

/// A key's data describe the segment after it, so they hold the next key's in-tangent.
void FbxCurve::setTangents(int key, std::span<const std::uint32_t> data) {
    Key& own = keys_[key];
    Tangent unused;
    Tangent& next = key + 1 < count(keys_) ? keys_[key + 1].in : unused;
    const auto stored = [&](int i) { return std::bit_cast<float>(data[i]); };
    if ((own.flags & kStepped) != 0) return;
    if ((own.flags & kCubic) == 0) {
        own.out.slope = next.slope = static_cast<float>(chordSlope(key, key + 1));
        return;
    }
    if ((own.flags & kTensionTangent) != 0) {  // Kochanek and Bartels, 1984
        const double gain = (1 - stored(0)) * (key == 0 || key + 1 == count(keys_) ? 1 : 0.5);
        const double before = gain * (1 + stored(2)) * chordSlope(key - 1, key);
        const double after = gain * (1 - stored(2)) * chordSlope(key, key + 1);
        own.in.slope = static_cast<float>(before + after + stored(1) * (after - before));
        own.out.slope = static_cast<float>(before + after - stored(1) * (after - before));
        return;
    }
    constexpr float kWeightUnit = 1e-4F;
    if ((own.flags & kWeightedOut) != 0) own.out.weight = kWeightUnit * static_cast<float>(data[2] & 0xffffU);
    if ((own.flags & kWeightedNextIn) != 0) next.weight = kWeightUnit * static_cast<float>(data[2] >> 16U);
    own.out.slope = stored(0);
    next.slope = stored(1);
    if ((own.flags & kUserTangent) != 0) return;
    // An automatic key stores a bias in place of each slope.
    own.in.slope = automaticSlope(key, -own.in.slope);
    own.out.slope = automaticSlope(key, own.out.slope);
}

/// `bias` leans it towards the chord after the key or, if negative, that before it [%].
float FbxCurve::automaticSlope(int key, double bias) const {
    const Key& own = keys_[key];
    const int before = key > 0 && times[key - 1] < times[key] ? key - 1 : key;
    const int after = key + 1 < count(keys_) && times[key] < times[key + 1] ? key + 1 : key;
    const auto equals = [&](int other) { return other != key && keys_[other].value == own.value; };
    if ((own.flags & kFlatByEqual) != 0 && (equals(before) || equals(after))) return 0;
    const double left = chordSlope(before, key);
    const double right = chordSlope(key, after);
    double slope = chordSlope(before, after);
    if ((own.flags & kIgnoresSpacing) == 0) {
        double lean = 0;
        if (before < key && key < after) {
            slope = (slope + mix(left, right, (times[key] - times[before]) / (times[after] - times[before]))) / 2;
            lean = (bias > 0 ? right : left) - slope;
        }
        const double excess = std::max(std::abs(bias) / 100 - 5, 0.0);  // past 500% it steepens by itself
        slope += lean * std::abs(bias) / 100 + std::copysign(40 * excess * excess, std::abs(lean) > 1e-5 ? lean : bias);
    }
    if ((own.flags & kNeverOvershoots) == 0) return static_cast<float>(slope);
    if (slope * left <= 0 || slope * right <= 0 || own.in.weight == 0 || own.out.weight == 0) return 0;
    const double steepest = std::min(std::abs(left) / own.in.weight, std::abs(right) / own.out.weight);
    return static_cast<float>(std::clamp(slope, -steepest, steepest));
}

double FbxCurve::within(double time) const {
    const int key = keyBefore(times, time);
    const Key& from = keys_[key];
    if (key + 1 == count(keys_) || time <= times[key] + 1e-6) return from.value;
    const Key& to = keys_[key + 1];
    if ((from.flags & kStepped) != 0) return (from.flags & kStepsAtOnce) != 0 ? to.value : from.value;
    const double span = times[key + 1] - times[key];
    double t = (time - times[key]) / span;
    if ((from.flags & kCubic) == 0) return mix<double>(from.value, to.value, t);
    if ((from.flags & (kWeightedOut | kWeightedNextIn)) != 0) {  // time is then a cubic too; bisect it
        const double share = std::exchange(t, 0.5);
        for (int halvings = 2; halvings < 32; ++halvings)
            t += std::ldexp(bezier(0, from.out.weight, 1 - to.in.weight, 1, t) < share ? 1 : -1, -halvings);
    }
    return bezier(from.value, from.value + span * from.out.weight * from.out.slope,
                  to.value - span * to.in.weight * to.in.slope, to.value, t);
}

double FbxCurve::at(double time) const {
    const double length = times.back() - times[0];
    const bool isAfter = time > times.back();
    const double past = isAfter ? time - times.back() : times[0] - time;
    const auto [type, repeats] = beyond_[isAfter ? 1 : 0];
    if (past <= 1e-6 || length <= 0) return within(time);
    if (type == 'K')  // it keeps its slope
        return isAfter ? keys_.back().value + past * keys_.back().in.slope : keys_[0].value - past * keys_[0].out.slope;
    if ((type != 'R' && type != 'M' && type != 'A') || repeats == 0) return within(time);
    // It repeats: as it is, mirrored, or from the value that it has reached.
    const double cycle = std::min(std::floor(past / length + 1e-7), repeats - 1);
    const double into = std::clamp(past - cycle * length, 0.0, length);
    const bool isMirrored = type == 'M' && std::fmod(cycle, 2) == 0;
    const double rise = type == 'A' ? (cycle + 1) * (keys_.back().value - keys_[0].value) : 0;
    return within(isAfter != isMirrored ? times[0] + into : times.back() - into) + (isAfter ? rise : -rise);
}

}  // namespace sinew
