#include "engine/rigging/anatomy/template_anatomy.hpp"

#include <fmt/core.h>

#include <utility>

#include "engine/core/text.hpp"
#include "engine/rigging/anatomy/fit_check.hpp"
#include "engine/rigging/anatomy/hand_muscles.hpp"
#include "engine/rigging/anatomy/muscle_growth.hpp"
#include "engine/rigging/anatomy/muscle_packing.hpp"
#include "engine/rigging/anatomy/quadruped_fit.hpp"
#include "engine/rigging/anatomy/template_bones.hpp"
#include "engine/rigging/anatomy/template_muscles.hpp"
#include "engine/rigging/anatomy/upright_fit.hpp"

namespace sinew {
namespace {

struct FitOutcome {
    FitFault fault = FitFault::None;  ///< of the first fit
    bool isKept = true;

    bool operator<(const FitOutcome& other) const {
        return std::tie(fault, isKept) < std::tie(other.fault, other.isKept);
    }
};
using NamesByOutcome = std::map<FitOutcome, std::vector<std::string>>;

/// The fits of one side, in the order that they are tried.
using Fits = std::array<std::unique_ptr<const TemplateFit>, 2>;

std::unique_ptr<const TemplateFit> makeFit(const Figure& figure, Side side, TemplateFit::Girth girth) {
    if (const std::optional<LevelBody>& level = figure.species->level)
        return std::make_unique<QuadrupedFit>(figure, *level, side, girth);
    return std::make_unique<UprightFit>(figure, side, girth);
}

/// `attempt` fits one part and returns its fault.
template <class Attempt>
FitOutcome tryFits(const Fits& fits, const Attempt& attempt) {
    const FitFault fault = attempt(*fits[0]);
    return {fault, fault == FitFault::None || attempt(*fits[1]) == FitFault::None};
}

/// The tubes that a sheet of fascia may lie on: the other muscles' strands, and the long bones.
std::vector<std::vector<TubeSection>> bedsOf(std::span<const TemplateMuscle> sources,
                                             std::span<const MuscleLayout> layouts, std::span<const Bone> bones) {
    std::vector<std::vector<TubeSection>> beds;
    for (int m = 0; m < count(sources); ++m)
        if (!sources[m].isDraped)
            for (const Fibre& fibre : layouts[m].fibres) beds.push_back(sectionsOf(fibre));
    for (const Bone& bone : bones)
        if (!bone.core.empty()) beds.push_back(bone.core);
    return beds;
}

void addFittedMuscles(const Figure& figure, const Fits& fits, std::span<const Bone> bones, double margin,
                      NamesByOutcome& names, Anatomy& anatomy) {
    const std::vector<TemplateMuscle>& sources = figure.species->muscles;
    std::vector<MuscleLayout> layouts(sources.size());
    std::vector<FitOutcome> outcomes(sources.size());
#pragma omp parallel for schedule(dynamic)
    for (int m = 0; m < count(sources); ++m) {
        if (!hasPlaceFor(*fits[0], sources[m])) continue;
        outcomes[m] = tryFits(fits, [&](const TemplateFit& fit) {
            const MuscleLayout placed = layouts[m] = placeMuscle(figure, fit, sources[m]);
            keepUnderSkin(figure.skin, margin, layouts[m]);
            return checkFit(figure, placed, layouts[m]);
        });
    }
    for (int m = 0; m < count(sources); ++m) {
        if (layouts[m].fibres.empty()) continue;
        names[outcomes[m]].push_back(layouts[m].name);
        if (!outcomes[m].isKept) anatomy.leftOutMuscles.push_back(std::exchange(layouts[m], {}).name);
    }
    // On a fat body most of the room under the skin is the fat's.
    constexpr double kMostGrowth = 0.016;  // [m]
    const double lean = kMostGrowth * (figure.species->level ? figure.size : fits[0]->scale());
    growToSkin(figure.skin, margin, std::max(lean - fits[0]->excessFat() / 2, lean / 4), layouts);
    for (MuscleLayout& layout : layouts) fairMuscle(layout);
    packMuscles(figure, margin, bones, layouts);
#pragma omp parallel for schedule(dynamic)
    for (MuscleLayout& layout : layouts) keepUnderSkin(figure.skin, margin / 3, layout);
    constexpr double kDrapeGap = 0.003;  // [adult m]
    const std::vector<std::vector<TubeSection>> beds = bedsOf(sources, layouts, bones);
    for (int m = 0; m < count(sources); ++m) {
        if (!sources[m].isDraped) continue;
        drapeOver(figure.skin, beds, kDrapeGap * figure.size, layouts[m]);
        fairMuscle(layouts[m]);
        keepUnderSkin(figure.skin, margin / 3, layouts[m]);
    }
    for (MuscleLayout& layout : layouts)
        if (!layout.fibres.empty()) anatomy.add(figure, std::move(layout));
}

/// For a part that is built on the rig, and so has no second fit to try. Returns whether it is kept.
bool reportSoleFit(const std::string& name, FitFault fault, NamesByOutcome& names) {
    names[{fault, fault == FitFault::None}].push_back(name);
    return fault == FitFault::None;
}

void addHandMuscles(const Figure& figure, const TemplateFit& fit, NamesByOutcome& names, Anatomy& anatomy) {
    constexpr double kSkinOverMuscle = 0.0015;  // [m]
    for (const MuscleLayout& placed : handMuscles(figure, fit)) {
        MuscleLayout layout = placed;
        keepUnderSkin(figure.skin, kSkinOverMuscle * fit.scale(), layout);
        if (reportSoleFit(layout.name, checkFit(figure, placed, layout), names))
            anatomy.add(figure, std::move(layout));
        else
            anatomy.leftOutMuscles.push_back(layout.name);
    }
}

std::optional<TriangleTree> sheetsOf(const Anatomy& anatomy) {
    TriangleMesh flat;
    for (int m = 0; m < count(anatomy.muscles); ++m)
        if (anatomy.muscles[m].isSheet()) append(anatomy.surfaces[m].rest, flat);
    return flat.triangles.empty() ? std::nullopt : std::optional(TriangleTree(flat));
}

/// One for each of the species'; those that are left out are empty.
std::vector<Bone> fitBones(const Figure& figure, const Fits& fits, NamesByOutcome& names) {
    const std::vector<TemplateBone>& sources = figure.species->bones;
    const std::vector<TriangleMesh>& meshes = boneMeshes(*figure.species);
    std::vector<Bone> bones(sources.size());
    std::vector<FitOutcome> outcomes(sources.size());
#pragma omp parallel for schedule(dynamic)
    for (int b = 0; b < count(sources); ++b) {
        if (!hasPlaceFor(*fits[0], sources[b])) continue;
        outcomes[b] = tryFits(fits, [&](const TemplateFit& fit) {
            bones[b] = placeBone(fit, sources[b], meshes[b]);
            const std::vector<Vec3f> placed = bones[b].mesh.points;
            settleBone(figure, fit, sources[b], bones[b]);
            return checkFit(figure, placed, bones[b].mesh.points);
        });
    }
    for (int b = 0; b < count(sources); ++b) {
        if (bones[b].name.empty()) continue;
        names[outcomes[b]].push_back(bones[b].name);
        if (!outcomes[b].isKept) bones[b] = {};
    }
    return bones;
}

void addUnderSheets(const Figure& figure, const TemplateFit& fit, std::vector<Bone> bones, Anatomy& anatomy) {
    if (const std::optional<TriangleTree> sheets = sheetsOf(anatomy)) {
#pragma omp parallel for schedule(dynamic)
        for (int b = 0; b < count(bones); ++b)
            if (!bones[b].name.empty()) sinkRib(figure, fit, figure.species->bones[b], *sheets, bones[b]);
    }
    for (Bone& bone : bones)
        if (!bone.name.empty()) anatomy.bones.push_back(std::move(bone));
}

void addHandBones(const Figure& figure, const TemplateFit& fit, NamesByOutcome& names, Anatomy& anatomy) {
    for (const LimbPair pair : {kForelimbs, kHindLimbs}) {
        if (!std::holds_alternative<HandShape>(figure.species->limbs[pair].end)) continue;
        for (Bone& bone : handBones(figure, fit, pair))
            if (reportSoleFit(bone.name, checkFit(figure, bone.mesh.points, bone.mesh.points), names))
                anatomy.bones.push_back(std::move(bone));
    }
}

std::string fitNote(const FitOutcome& outcome, const std::vector<std::string>& names) {
    constexpr std::array kFaults{"", "leave the body", "bridge air", "be crushed"};  // by FitFault
    return fmt::format("Anatomy that would {} was {}: {}.", kFaults[static_cast<int>(outcome.fault)],
                       outcome.isKept ? "refitted to the skeleton" : "left out", joined(names, ", "));
}

}  // namespace

void addTemplateAnatomy(const Figure& figure, const TemplateRequest& request, Anatomy& anatomy) {
    NamesByOutcome names;
    for (const Side side : kSides) {
        if (!figure.tetrapod.arms[side].exists()) continue;
        const Fits fits{makeFit(figure, side, TemplateFit::Girth::Measured),
                        makeFit(figure, side, TemplateFit::Girth::Slim)};
        std::vector<Bone> bones = request.bones ? fitBones(figure, fits, names) : std::vector<Bone>();
        if (request.muscles) {
            addFittedMuscles(figure, fits, bones, request.margin, names, anatomy);
            addHandMuscles(figure, *fits[0], names, anatomy);
        }
        if (!request.bones) continue;
        addUnderSheets(figure, *fits[0], std::move(bones), anatomy);
        addHandBones(figure, *fits[0], names, anatomy);
    }
    // The few muscles that fit a face or a hand on a whole skeleton do so by chance.
    if (20 * anatomy.muscles.size() < anatomy.leftOutMuscles.size()) {
        Anatomy bare;
        if (!request.bones) bare.bones = std::move(anatomy.bones);
        bare.leftOutMuscles = std::move(anatomy.leftOutMuscles);
        for (const Muscle& muscle : anatomy.muscles) bare.leftOutMuscles.push_back(muscle.name);
        bare.fitNotes = {"Its skin covers too little of its skeleton for the built-in anatomy, which was left out."};
        anatomy = std::move(bare);
        return;
    }
    for (const auto& [outcome, parts] : names)
        if (outcome.fault != FitFault::None) anatomy.fitNotes.push_back(fitNote(outcome, parts));
}

}  // namespace sinew
