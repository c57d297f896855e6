/// Every setting, in SI. The source file beside each header declares its keys, ranges and meanings.
#pragma once

#include <vector>

#include "engine/scene/curve.hpp"
#include "engine/scene/face_settings.hpp"
#include "engine/scene/garment_settings.hpp"
#include "engine/scene/look_settings.hpp"
#include "engine/scene/skin_settings.hpp"
#include "solvers/dynamics/time_scheme.hpp"

namespace sinew {

enum class VolumeMethod { Sections, Inflate };
enum class StretchLaw { Hooke, Exponential };
enum class UpAxis { Automatic, Y, Z };
enum class HandPose { Automatic, Open, Relaxed, Fist };

struct MuscleSettings {
    double activation, size, stiffness, damping, jiggle, bulge, contraction, tone, volumeGain, crossStiffness,
        tendonStiffness, contact;
    VolumeMethod volumeMethod;
    StretchLaw law;
    double firingGain, riseTime, fallTime;
    Curve firingCurve;
    Curve keys;
    Curve boost;

    bool operator==(const MuscleSettings&) const = default;
};

/// The settings that hold for the whole figure.
struct SceneSettings : SkinSettings, GarmentSettings, LookSettings, FaceSettings {
    double firingLead;
    double fat;
    HandPose hands;
    int subdivision;
    UpAxis upAxis;
    double placeX, placeY, placeZ, placeTurn;
    int cycles, poses;
    int substeps, fleshRate, skinSweeps;
    TimeScheme scheme;
    double preroll, tolerance;
};

/// A muscle's setting whose value is a Curve.
struct CurveParam {
    Curve MuscleSettings::*member;
    std::string_view key;
    std::string_view tooltip;
};

/// Their keys follow "muscles.NAME.".
[[nodiscard]] std::span<const Param<MuscleSettings>> muscleParams();
[[nodiscard]] std::span<const CurveParam> muscleCurveParams();
[[nodiscard]] std::span<const Param<SceneSettings>> sceneParams();

template <class Settings>
[[nodiscard]] Settings initialSettings(std::span<const Param<Settings>> params) {
    Settings settings{};
    for (const Param<Settings>& param : params) param.set(settings, param.spec.initial);
    return settings;
}

/// A Markdown table of every key.
[[nodiscard]] std::string settingsReference();

}  // namespace sinew
