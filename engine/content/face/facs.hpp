/// The tables of assets/face/facs.json: action units (Ekman and Friesen's FACS), emotions and visemes.
#pragma once

#include <bitset>
#include <map>
#include <optional>
#include <string>

#include "engine/content/joint_names.hpp"
#include "solvers/math.hpp"

namespace sinew {

/// From 0 to 1: a row for each Side, and a column for each of faceControls().
using UnitWeights = Eigen::Array2Xf;

/// By control.
using ControlSet = std::bitset<64>;

/// What shapes the lip curve. `kUpperLip` raises that lip and `kLowerLip` lowers that one.
enum LipControl { kLipWidth, kLipOpening, kLipCorners, kLipPucker, kUpperLip, kLowerLip, kLipControlCount };
using LipControls = Eigen::Array<float, 2, kLipControlCount>;  ///< a row for each Side

/// Weights by the stem of a shape's name, as ShapeName::match() reads it.
using Recipe = std::map<std::string, float>;

/// An action unit, or a whole viseme or emotion, for which a rig may have a shape of its own.
struct ActionUnit {
    std::string id;  ///< its number, or as "viseme_PP" or "emotion_fear"
    std::string name;
    std::string region;
    float partsLips = 0;  ///< the share of it that must let go for the lips to close
    Recipe arkit;
    Recipe ict;                                     ///< where it differs from `arkit`
    std::vector<Recipe> others;                     ///< in other conventions; the first that a rig has is used
    Eigen::Array<float, 1, kLipControlCount> lips;  ///< for a rig with no shape for it
    UnitWeights units;                              ///< that stand for a viseme or an emotion on such a rig
};

struct UnitSide {
    int unit = 0;
    std::optional<Side> side;  ///< nothing for both

    /// As a scene spells it: "12" or "12L".
    [[nodiscard]] std::string key() const;
    void set(UnitWeights& weights, float weight) const;
};

struct Emotion {
    std::string name;
    std::vector<UnitWeights> variants;  ///< the first is its first prototype
    int control = 0;                    ///< among faceControls()
};

struct Viseme {
    std::string name;
    int control = 0;      ///< among faceControls()
    bool seals = false;   ///< the lips close
    float dominance = 1;  ///< over the sounds beside it
    double reach = 0;     ///< how long before and after its sound it shows [s]
};

/// Visemes by their names, in lower case, in one lip-sync convention.
using MouthSet = std::map<std::string, const Viseme*>;

/// The action units, then the visemes, then the emotions.
[[nodiscard]] std::span<const ActionUnit> faceControls();
[[nodiscard]] std::span<const ActionUnit> actionUnits();
[[nodiscard]] std::span<const Emotion> emotions();
[[nodiscard]] std::span<const Viseme> visemes();
/// Rhubarb's comes first.
[[nodiscard]] std::span<const MouthSet> mouthSets();
[[nodiscard]] UnitWeights neutralUnits();
/// Their numbers in rising order, as "1, 2, 12".
[[nodiscard]] std::string unitList(std::vector<int> units);

/// Reads "12", "AU12", "12L", "L12", "au_12_left", "blink", "viseme_aa" and the like.
[[nodiscard]] std::optional<UnitSide> findUnit(std::string_view text);
// These throw an Error that lists the choices.
[[nodiscard]] UnitSide parseUnit(std::string_view text);
[[nodiscard]] const Emotion& emotionNamed(std::string_view name);

[[nodiscard]] const Viseme& visemeNamed(std::string_view name);

/// Replaces each viseme and emotion but those that are `kept` by its action units.
[[nodiscard]] UnitWeights inActionUnits(UnitWeights weights, const ControlSet& kept);

/// The variant, times `intensity`, that is nearest to `current`. Near neutral the weakest would always be the nearest,
/// so there it is the first.
[[nodiscard]] UnitWeights nearestVariant(const Emotion& emotion, float intensity, const UnitWeights& current);

}  // namespace sinew
