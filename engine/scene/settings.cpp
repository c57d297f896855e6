#include "engine/scene/settings.hpp"

#include <fmt/core.h>

#include <array>

#include "solvers/math.hpp"

namespace sinew {
namespace {

using M = MuscleSettings;
using S = SceneSettings;

const std::array kMuscleParams{
    Param<M>{&M::activation,
             {.key = "activation",
              .label = "Activation",
              .initial = kAutomatic,
              .tooltip = "How hard the muscle fires. On auto it follows the motion, or its keys if it has any."}},
    Param<M>{&M::size,
             {.key = "size",
              .label = "Size",
              .initial = 1,
              .slider = {0.5, 1.5},
              .valid = {0.2, 2.5},
              .tooltip = "Multiplies the muscle's thickness. The skin follows, in the bind pose too."}},
    Param<M>{
        &M::stiffness,
        {.key = "stiffness",
         .label = "Stiffness",
         .unit = kKilopascal,
         .initial = 60e3,
         .slider = {10e3, 300e3},
         .valid = {5e3, 10e6},
         .tooltip = "Young's modulus of the relaxed muscle. Raise it for less sag and a quicker, smaller jiggle."}},
    Param<M>{
        &M::damping,
        {.key = "damping",
         .label = "Damping",
         .initial = 0.2,
         .valid = {0, 5},
         .tooltip = "Damping ratio of the jiggle. At 0.1 each swing is half the one before; at 1 there is no swing."}},
    Param<M>{&M::jiggle,
             {.key = "jiggle",
              .label = "Jiggle",
              .initial = 1,
              .slider = {0, 3},
              .valid = {0, 5},
              .tooltip = "Multiplies the accelerations that shake the muscle. At 0 the bones simply carry it."}},
    Param<M>{&M::bulge,
             {.key = "bulge",
              .label = "Bulge",
              .initial = 1,
              .slider = {0, 2},
              .valid = {0, 3},
              .tooltip = "How strongly firing rounds the belly and gathers it to its middle."}},
    Param<M>{
        &M::contraction,
        {.key = "contraction",
         .label = "Contraction",
         .initial = 0.25,
         .slider = {0, 0.5},
         .valid = {0, 0.5},
         .tooltip = "The share of its rest length that the belly loses at full activation, pulling on its tendons."}},
    Param<M>{&M::tone,
             {.key = "tone",
              .label = "Resting tone",
              .initial = 0.04,
              .slider = {0, 0.2},
              .valid = {0, 0.3},
              .tooltip = "Strain of the relaxed belly. A tauter muscle swings less."}},
    Param<M>{
        &M::volumeGain,
        {.key = "volume_gain",
         .label = "Volume gain",
         .initial = 1,
         .slider = {0, 2},
         .valid = {0, 3},
         .tooltip = "1 keeps the volume as the length changes, 0 keeps the thickness, and more than 1 exaggerates."}},
    Param<M>{&M::volumeMethod,
             {.key = "volume_method",
              .label = "Keep volume by",
              .choices = "sections inflate",
              .tooltip = "Scale each section by its own stretch, or inflate the whole belly evenly."}},
    Param<M>{&M::crossStiffness,
             {.key = "cross_stiffness",
              .label = "Across fibres",
              .initial = 0.7,
              .slider = {0.1, 1},
              .valid = {0.05, 1},
              .tooltip = "Stiffness across the fibres, as a share of that along them."}},
    Param<M>{
        &M::tendonStiffness,
        {.key = "tendon_stiffness",
         .label = "Tendon stiffness",
         .initial = 12,
         .slider = {1, 50},
         .valid = {1, 1000},
         .tooltip = "How many times stiffer tendon is than belly. Softer tendons let a firing belly shorten more."}},
    Param<M>{
        &M::law,
        {.key = "law",
         .label = "Stretch law",
         .initial = 1,
         .choices = "hooke exponential",
         .tooltip = "Under the exponential law muscle and tendon stiffen as they stretch, as living tissue does."}},
    Param<M>{
        &M::contact,
        {.key = "contact",
         .label = "Contact",
         .initial = 1,
         .tooltip = "How firmly the muscle is kept out of its neighbours and the bones. At 0 it passes through them."}},
    Param<M>{&M::firingGain,
             {.key = "firing_gain",
              .label = "Firing gain",
              .initial = 1,
              .slider = {0, 3},
              .valid = {0, 10},
              .tooltip = "Multiplies the automatic activation."}},
    Param<M>{&M::riseTime,
             {.key = "rise_time",
              .label = "Rise time",
              .unit = kMillisecond,
              .initial = 0.03,
              .slider = {0.005, 0.2},
              .valid = {0.001, 2},
              .tooltip = "Time constant with which the automatic activation rises."}},
    Param<M>{&M::fallTime,
             {.key = "fall_time",
              .label = "Fall time",
              .unit = kMillisecond,
              .initial = 0.09,
              .slider = {0.005, 0.5},
              .valid = {0.001, 2},
              .tooltip = "Time constant with which it falls."}},
};

constexpr std::array kMuscleCurveParams{
    CurveParam{&M::firingCurve, "firing_curve", "Remaps the automatic activation, as in `0:0 0.3:0.8 1:1`."},
    CurveParam{&M::keys, "keys",
               "Activation keyed by frame, as in `36:0 40:1 48:0`. It replaces the automatic activation."},
    CurveParam{&M::boost, "boost", "Keyed likewise, it raises the activation by that share of the way to 1."},
};

const std::array kSceneParams{
    Param<S>{&S::firingLead,
             {.key = "firing.lead",
              .label = "Firing lead",
              .unit = kMillisecond,
              .initial = 0.06,
              .slider = {0, 0.2},
              .valid = {0, 0.5},
              .tooltip = "How far ahead of the move the muscles fire."}},
    Param<S>{&S::fat,
             {.key = "anatomy.fat",
              .label = "Fat",
              .unit = kMillimetre,
              .initial = 0.003,
              .slider = {0.001, 0.02},
              .valid = {0.0005, 0.05},
              .invalidates = Stage::Rig,
              .tooltip = "The least depth under the skin at which the built-in muscles are fitted."}},
    Param<S>{&S::subdivision,
             {.key = "surface.subdivision",
              .label = "Smoothing",
              .slider = {0, 2},
              .valid = {0, 3},
              .invalidates = Stage::Surface,
              .whole = true,
              .tooltip = "Levels of Catmull-Clark subdivision on the surface that is drawn and exported. The finer "
                         "points show more of the muscles."}},
    Param<S>{&S::upAxis,
             {.key = "motion.up_axis",
              .label = "Clip's up axis",
              .invalidates = Stage::Motion,
              .choices = "auto y z",
              .tooltip = "The up axis of a retargeted clip or a cache. Set it if a performer who lies down throughout "
                         "is stood up."}},
    Param<S>{
        &S::hands,
        {.key = "motion.hands",
         .label = "Hands",
         .invalidates = Stage::Motion,
         .choices = "auto open relaxed fist",
         .tooltip =
             "Holds the fingers in this pose. On auto they follow the clip's, or stay as modelled if it has none."}},
    Param<S>{&S::placeX,
             {.key = "place.x",
              .label = "Move X",
              .unit = {"m"},
              .slider = {-3, 3},
              .valid = {-1e4, 1e4},
              .invalidates = Stage::Place,
              .tooltip = "Moves the actor, with its motion, along X."}},
    Param<S>{&S::placeY,
             {.key = "place.y",
              .label = "Move Y",
              .unit = {"m"},
              .slider = {-1, 1},
              .valid = {-1e4, 1e4},
              .invalidates = Stage::Place,
              .tooltip = "Likewise upward."}},
    Param<S>{&S::placeZ,
             {.key = "place.z",
              .label = "Move Z",
              .unit = {"m"},
              .slider = {-3, 3},
              .valid = {-1e4, 1e4},
              .invalidates = Stage::Place,
              .tooltip = "Likewise along Z."}},
    Param<S>{&S::placeTurn,
             {.key = "place.turn",
              .label = "Turn",
              .unit = {"deg", kDegree},
              .slider = {-kPi, kPi},
              .valid = {-2 * kPi, 2 * kPi},
              .invalidates = Stage::Place,
              .tooltip = "Turns it about the upright through the world's centre, before it is moved."}},
    Param<S>{&S::cycles,
             {.key = "motion.cycles",
              .label = "Cycles",
              .slider = {0, 8},
              .valid = {0, 1000},
              .invalidates = Stage::Place,
              .whole = true,
              .tooltip = "Plays the clip as a cycle, this many times. The last frame then repeats the first, with no "
                         "seam. At 0 it plays once."}},
    Param<S>{&S::poses,
             {.key = "motion.poses",
              .label = "Random poses",
              .slider = {0, 200},
              .valid = {0, 100000},
              .invalidates = Stage::Place,
              .whole = true,
              .tooltip = "In place of the clip, this many random poses within the joints' ranges, each settled, for "
                         "training a deformer."}},
    Param<S>{&S::substeps,
             {.key = "solver.substeps",
              .label = "Substeps",
              .initial = 3,
              .slider = {1, 16},
              .valid = {1, 64},
              .whole = true,
              .tooltip = "Time steps in each frame."}},
    Param<S>{
        &S::scheme,
        {.key = "solver.scheme",
         .label = "Time scheme",
         .choices = "bdf2 euler",
         .tooltip = "BDF2 keeps the look when the substeps change. Backward Euler adds damping that depends on them."}},
    Param<S>{&S::preroll,
             {.key = "solver.preroll",
              .label = "Pre-roll",
              .unit = kSecond,
              .initial = 0.9,
              .slider = {0.25, 3},
              .valid = {0.1, 30},
              .tooltip = "Time in which the figure moves from its bind pose into the shot and settles, before the "
                         "first frame and after each cut. A body larger than an adult's takes longer."}},
    Param<S>{&S::fleshRate,
             {.key = "solver.flesh_rate",
              .label = "Flesh steps",
              .initial = 1152,
              .slider = {600, 4000},
              .valid = {200, 50000},
              .invalidates = Stage::Skin,
              .whole = true,
              .tooltip = "The flesh's own steps in a second. With fewer, it is slower to give way in a hard contact."}},
    Param<S>{&S::skinSweeps,
             {.key = "solver.skin_sweeps",
              .label = "Skin sweeps",
              .initial = 12,
              .slider = {4, 40},
              .valid = {1, 500},
              .invalidates = Stage::Skin,
              .whole = true,
              .tooltip = "Iterations of the skin in each step. Stiff skin needs more."}},
    Param<S>{
        &S::tolerance,
        {.key = "solver.tolerance",
         .label = "GMRES tolerance",
         .initial = 1e-6,
         .slider = {1e-9, 1e-3},
         .valid = {1e-30, 0.1},
         .tooltip =
             "The largest relative residual that the muscles' coupled solve may leave before the simulation stops."}},
};

std::string referenceRow(std::string_view prefix, const ParamSpec& spec) {
    return fmt::format("| `{}{}` | {} | {} | {} |\n", prefix, spec.key, spec.format(spec.initial), spec.allowed(),
                       spec.tooltip);
}

}  // namespace

std::span<const Param<MuscleSettings>> muscleParams() { return kMuscleParams; }
std::span<const CurveParam> muscleCurveParams() { return kMuscleCurveParams; }
std::span<const Param<SceneSettings>> sceneParams() {
    static const std::vector<Param<S>> kAll = [] {
        std::vector<Param<S>> all;
        const auto add = [&](const auto& params) {
            for (const auto& param : params) all.emplace_back(param);
        };
        add(skinParams());
        add(garmentParams());
        add(lookParams());
        add(faceParams());
        add(kSceneParams);
        return all;
    }();
    return kAll;
}

std::string settingsReference() {
    std::string table = "| Key | Default | Allowed | Meaning |\n|---|---|---|---|\n";
    for (const auto& param : kMuscleParams) table += referenceRow("muscles.NAME.", param.spec);
    for (const auto& param : kMuscleCurveParams)
        table += fmt::format("| `muscles.NAME.{}` | none | pairs | {} |\n", param.key, param.tooltip);
    for (const auto& param : sceneParams()) table += referenceRow("", param.spec);
    return table;
}

}  // namespace sinew
