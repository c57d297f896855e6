#include "engine/rigging/flesh/underlay.hpp"

#include "engine/content/species.hpp"
#include "engine/rigging/anatomy/segment_joints.hpp"

namespace sinew {
namespace {

// [adult m]
constexpr float kBoneSpacing = 0.006F;
constexpr float kBoneMargin = 0.024F;
constexpr float kSliding = 0.02F;
constexpr float kBulgeWidth = 0.012F;
constexpr float kFatWidth = 0.025F;
constexpr int kCrestRings = 2;
constexpr float kDeepestGroove = 0.006F;  // that one ring can step out of
constexpr float kDeepestFat = 0.25F;

/// Null for a part of the TD's own.
template <class Source>
const Source* templateOf(const std::vector<Source>& sources, const std::string& name) {
    for (const Source& source : sources)
        for (const Side side : kSides)
            if (name == source.name || name == source.name + sideSuffix(side)) return &source;
    return nullptr;
}

template <class Source>
bool isOfWall(const std::vector<Source>& sources, const std::string& name) {
    const Source* source = templateOf(sources, name);
    return source != nullptr && source->isWall;
}

std::vector<int> compartmentsOf(const Species& species, const Anatomy& anatomy) {
    std::map<std::string, int> firsts;
    std::vector<int> compartments;
    for (const Muscle& muscle : anatomy.muscles) {
        const TemplateMuscle* own = templateOf(species.muscles, muscle.name);
        int first = count(compartments);
        if (own != nullptr && !own->compartment.empty())
            first = firsts.try_emplace(own->compartment, first).first->second;
        compartments.push_back(first);
    }
    return compartments;
}

/// A tendon stands free between its belly and the place where it flattens onto its bone.
Cord tendonCord(const Muscle& muscle) {
    int first = muscle.sectionCount() - 1;
    while (first > 0 && muscle.belly[first] < 0.9F) --first;
    Cord cord{muscle.firstSection + first, {}};
    for (int s = first; s < muscle.sectionCount(); ++s)
        cord.shares.push_back((1 - muscle.belly[s]) *
                              smoothstep(0.3F, 0.6F, static_cast<float>(muscle.radii[s].y() / muscle.radii[s].x())));
    cord.shares.back() = 0;
    return cord;
}

/// A strap that bridges a hollow stands free from its origin on, and sinks in towards its insertion.
Cord bellyCord(const Muscle& muscle, float share) {
    Cord cord{muscle.firstSection, {0}};
    const auto last = static_cast<float>(muscle.sectionCount() - 1);
    for (int s = 1; s < muscle.sectionCount(); ++s)
        cord.shares.push_back(share * smoothstep(last, last / 2, static_cast<float>(s)));
    return cord;
}

/// A shaft that bridges a hollow, as a collarbone does. Muscles crowd its start and cover its end.
Cord boneCord(int firstSection, int sections, float share) {
    Cord cord{firstSection, std::vector(sections, share)};
    cord.shares.front() /= 2;
    cord.shares.back() = 0;
    return cord;
}

std::vector<Cord> cordsOf(const Species& species, const Anatomy& anatomy) {
    std::vector<Cord> cords;
    for (const Muscle& muscle : anatomy.muscles) {
        const TemplateMuscle* own = templateOf(species.muscles, muscle.name);
        if (own == nullptr || muscle.isSheet()) continue;
        if (own->hasCord) cords.push_back(tendonCord(muscle));
        if (own->ridge > 0) cords.push_back(bellyCord(muscle, static_cast<float>(own->ridge)));
    }
    for (int first = count(anatomy.restSections); const Bone& bone : anatomy.bones) {
        if (const TemplateBone* own = templateOf(species.bones, bone.name); own != nullptr && own->ridge > 0)
            cords.push_back(boneCord(first, count(bone.core), static_cast<float>(own->ridge)));
        first += count(bone.core);
    }
    return cords;
}

/// With no anatomy to measure from, a limb is taken to be lean, and half of what lies far from any bone to be soft.
std::vector<float> fatFromSkeleton(const FleshRig& flesh) {
    constexpr float kLeanFat = 0.006F;
    constexpr float kLeanRadius = 0.08F;
    std::vector<float> fat(flesh.boundary.sources.size(), kLeanFat);
    for (const SampleSite& site : flesh.sites)
        if (site.depth < flesh.lattice.cellSize)
            fat[site.boundaryPoint] = kLeanFat + std::max(site.boneDistance + site.depth - kLeanRadius, 0.0F) / 2;
    return fat;
}

/// A species keeps some fat on certain parts however lean it is, as a human does on the hips.
void addLeanFat(const Figure& figure, const FleshRig& flesh, std::vector<float>& fat) {
    std::vector<float> byJoint(figure.character.skeleton.size(), 0.0F);
    for (const Segment& segment : figure.species->segments)
        for (const Side side : kSides)
            if (const int joint = deformJointOf(figure, segment, side); joint >= 0 && segment.fat > 0)
                byJoint[figure.deformJoints.jointOf(joint)] = static_cast<float>(segment.fat);
    for (int p = 0; p < count(fat); ++p) {
        float lean = 0;
        for (const auto& [joint, weight] : figure.character.weights[flesh.boundary.sources[p]])
            lean = std::max(lean, byJoint[joint] * smoothstep(0.0F, 0.5F, weight));
        fat[p] = std::hypot(fat[p], lean);
    }
}

/// Likewise over certain muscles, as the skin's own muscle hides those of an animal's barrel.
void addMuscleCover(const Figure& figure, const Anatomy& anatomy, std::span<const int> nearestSections,
                    std::vector<float>& fat) {
    std::vector<float> covers;
    for (const Muscle& muscle : anatomy.muscles) {
        const TemplateMuscle* own = templateOf(figure.species->muscles, muscle.name);
        const float cover = own == nullptr ? 0 : static_cast<float>(own->fat);
        // A cord of tendon stands out through it.
        for (const float belly : muscle.belly) covers.push_back(muscle.isSheet() ? cover : cover * belly);
    }
    for (int p = 0; p < count(fat); ++p)
        if (nearestSections[p] >= 0) fat[p] = std::max(fat[p], covers[nearestSections[p]]);
}

std::vector<float> findFlatness(const Species& species, const Anatomy& anatomy, std::span<const int> nearestSections) {
    std::vector<float> bySection;
    for (const Muscle& muscle : anatomy.muscles) {
        const TemplateMuscle* own = templateOf(species.muscles, muscle.name);
        const bool isOfLimb = own != nullptr && shareOnLimb(species, *own) > 0.5;
        bySection.insert(bySection.end(), muscle.sectionCount(),
                         muscle.isSheet() && !isOfLimb && std::ranges::max(muscle.belly) > 0 ? 1 : 0);
    }
    std::vector<float> flatness;
    for (const int section : nearestSections) flatness.push_back(section < 0 ? 0 : bySection[section]);
    return flatness;
}

/// Skinfolds thicken together, so a body that is fat on average is padded even where its shape does not show it.
void addGeneralFat(const FleshRig& flesh, std::vector<float>& fat) {
    constexpr float kLeanMean = 0.012F;  // [adult m]
    constexpr float kLeastShare = 0.9F;  // of the mean's excess over that
    float volume = 0;
    float area = 1e-20F;
    for (int p = 0; p < count(fat); ++p) {
        volume += flesh.boundaryAreas[p] * flesh.onBoundary.freedom[p] * fat[p];
        area += flesh.boundaryAreas[p] * flesh.onBoundary.freedom[p];
    }
    const float general = kLeastShare * std::max(volume / area - kLeanMean, 0.0F);
    for (float& own : fat) own = std::max(own, general + std::min(own, kLeanMean / 2));
}

/// A dewlap, an udder or a sheath hangs under the anatomy. A hump is as deep, but stands on it, and a tail's tuft is
/// hair.
std::vector<float> findSlackness(const Figure& figure, const Anatomy& anatomy, const FleshRig& flesh,
                                 std::span<const float> fat) {
    std::vector<float> slackness(fat.size(), 0.0F);
    if (!figure.species->slackDepth || anatomy.muscles.empty()) return slackness;
    const auto depth = static_cast<float>(*figure.species->slackDepth);
    const std::vector<int>& tail = figure.tetrapod.tail;
    for (int p = 0; p < count(fat); ++p) {
        float share = smoothstep(0.3F, 0.0F, flesh.boundaryNormals[p].y());
        for (const auto& [joint, weight] : figure.character.weights[flesh.boundary.sources[p]])
            if (!tail.empty() && isWithin(figure.character.skeleton, joint, tail[0])) share -= weight;
        slackness[p] = std::max(share, 0.0F) * smoothstep(depth / 2, 1.5F * depth, fat[p]);
    }
    return slackness;
}

}  // namespace

std::vector<DistanceField> boneFields(const Figure& figure, const Anatomy& anatomy) {
    const auto size = static_cast<float>(figure.size);
    std::vector<std::optional<DistanceField>> fields(anatomy.bones.size());
#pragma omp parallel for schedule(dynamic)
    for (int b = 0; b < count(fields); ++b)
        fields[b].emplace(anatomy.bones[b].mesh, kBoneSpacing * size, kBoneMargin * size);
    std::vector<DistanceField> bones;
    bones.reserve(fields.size());
    for (std::optional<DistanceField>& field : fields) bones.push_back(*std::move(field));
    return bones;
}

Underlay::Underlay(const Figure& figure, const Anatomy& anatomy, std::vector<DistanceField> fields,
                   const FleshRig& flesh, const Underlay* before)
    : tubes(anatomy.tubes), bones(std::move(fields)) {
    // A film of fascia has no bulk, and would hide the bone or the belly that lifts it.
    std::erase_if(tubes, [&](const TubeRange& tube) { return anatomy.surfaces[tube.owner].isFilm(); });
    if (flesh.isEmpty()) return;

    for (const TubeRange& tube : tubes)
        if (!isOfWall(figure.species->muscles, anatomy.muscles[tube.owner].name)) shownTubes.push_back(tube);
    for (int b = 0; b < count(anatomy.bones); ++b)
        if (isOfWall(figure.species->bones, anatomy.bones[b].name)) wallBones.push_back(b);
    compartments = compartmentsOf(*figure.species, anatomy);
    cords = cordsOf(*figure.species, anatomy);
    squash = MuscleSquash(anatomy, bones, flesh);
    const auto size = static_cast<float>(figure.size);
    std::vector<Vec3f> points;
    for (const int p : flesh.boundary.sources) points.push_back(figure.character.surface.points[p]);
    const AnatomyShapes rest = shapes(anatomy.restSections);
    probe = AnatomyProbe(points, flesh.boundaryNormals, rest, kAnatomyReach * size, kSliding * size,
                         before != nullptr ? &before->probe : nullptr);
    probe.measure(points, rest, atRest);
    blur = SurfaceBlur(flesh.boundary.mesh, kBulgeWidth);
    wideBlur = SurfaceBlur(flesh.boundary.mesh, kFatWidth);

    // A few muscles of the TD's own say nothing of the fat elsewhere.
    fat = fatFromSkeleton(flesh);
    AnatomyDistances deep;
    deepProbe = AnatomyProbe(points, flesh.boundaryNormals, rest, kDeepestFat * size, kBoneSpacing * size,
                             before != nullptr ? &before->deepProbe : nullptr);
    deepProbe.measure(points, rest, deep);
    for (int p = 0; p < count(fat) && !anatomy.muscles.empty(); ++p) {
        const float measured = std::max(std::min(deep.toMuscle[p], deep.toBone[p]), 0.0F) / size;
        fat[p] = figure.tetrapod.hasArm() ? measured : std::min(measured, fat[p]);
    }
    for (const float distance : deep.toBone)
        bonelessness.push_back(bones.empty() ? 0 : smoothstep(kAnatomyReach / 2, 2 * kAnatomyReach, distance / size));
    bonelessness = wideBlur.blurred(std::move(bonelessness));
    // Fat lies on the muscles' crests. The grooves between them are the fascia's to show.
    const Ragged<int> neighbours = pointNeighbours(count(fat), flesh.boundary.mesh.triangles);
    for (int ring = 0; ring < kCrestRings; ++ring) {
        const std::vector<float> last = fat;
        for (int p = 0; p < count(fat); ++p)
            for (const int q : neighbours[p]) fat[p] = std::min(fat[p], std::max(last[q], last[p] - kDeepestGroove));
    }
    if (!figure.species->fat.cuts.empty() && figure.tetrapod.isComplete() && !anatomy.muscles.empty()) {
        addGeneralFat(flesh, fat);
        addLeanFat(figure, flesh, fat);
    }
    slackness = wideBlur.blurred(findSlackness(figure, anatomy, flesh, fat));
    flatness = wideBlur.blurred(findFlatness(*figure.species, anatomy, deep.sections));
    addMuscleCover(figure, anatomy, deep.sections, fat);
    fat = wideBlur.blurred(std::move(fat));
    uneditedFat = before != nullptr ? before->uneditedFat : fat;
}

}  // namespace sinew
