#include "engine/rigging/build_body.hpp"

#include "engine/content/loose_bones.hpp"
#include "engine/content/winding.hpp"
#include "engine/core/alongside.hpp"
#include "engine/formats/character_reader.hpp"
#include "engine/formats/groom_reader.hpp"
#include "engine/rigging/anatomy/declared_muscles.hpp"
#include "engine/rigging/anatomy/edited_anatomy.hpp"
#include "engine/rigging/anatomy/modelled_bones.hpp"
#include "engine/rigging/anatomy/modelled_muscles.hpp"
#include "engine/rigging/anatomy/plain_anatomy.hpp"
#include "engine/rigging/anatomy/saved_species.hpp"
#include "engine/rigging/anatomy/template_anatomy.hpp"
#include "engine/rigging/render_mesh_fit.hpp"
#include "engine/rigging/skinning/clip_skeleton.hpp"
#include "engine/rigging/skinning/heat_weights.hpp"

namespace sinew {
namespace {

/// Gives the character the rig's skeleton and weights to match, if the rig has one. Returns the modelled bones.
std::vector<Bone> articulate(Character& character, const RigSource& source, const Warn& warn) {
    if (!source.skeleton.empty()) {
        if (!character.skeleton.empty())
            throw Error(
                "{}: has a skeleton already, so {} cannot be its rest pose. Leave out --skeleton, or give the clip as "
                "--motion.",
                character.source, source.skeleton.string());
        character.skeleton = skeletonInside(readBvh(source.skeleton, warn), character);
        character.changeSpace(1, uprightRotation(character.skeleton));
    }
    if (character.skeleton.empty() &&
        !(source.bones.empty() && source.muscles.empty() && source.declaredMuscles.empty()))
        throw Error("{}: has no skeleton for bones and muscles to follow. Give one with --skeleton.", character.source);
    const Tetrapod humanoid = standingHumanoid(character.skeleton);
    const DeformJoints deformJoints(character.skeleton, humanoid, speciesFor(false));
    std::vector<Bone> bones;
    if (!source.bones.empty())
        bones = bindBones(readParts(source.bones, character, warn), character.skeleton, humanoid, deformJoints);
    if (source.skeleton.empty()) return bones;
    BoneSurface surface;
    for (const Bone& bone : bones) {
        append(bone.mesh, surface.mesh);
        surface.joints.resize(surface.mesh.triangles.size(), deformJoints.jointOf(bone.influences[0].joint));
    }
    character.weights = heatWeights(character.surface, character.skeleton, surface);
    return bones;
}

std::string speciesName(const Figure& figure, bool isPlain) {
    return isPlain ? "plain" : figure.tetrapod.isOnAllFours ? "quadruped" : "human";
}

void addSpecies(const Figure& figure, const RigSource& source, double margin, Anatomy& anatomy) {
    std::optional<SavedSpecies> saved;
    if (!source.savedSpecies.empty()) saved = readSavedSpecies(source.savedSpecies);
    const bool isPlain = saved ? saved->base == "plain" : source.species == SpeciesChoice::Plain;
    if (saved && !isPlain && (saved->base != speciesName(figure, false) || !figure.tetrapod.hasArm()))
        throw Error("{}: is the anatomy of a {}, and {} is not one. Give another species.",
                    source.savedSpecies.string(), saved->base, figure.character.source);
    const TemplateRequest request{source.muscles.empty(), source.bones.empty(), margin};
    if (isPlain)
        addPlainAnatomy(figure, request, anatomy);
    else if (source.species != SpeciesChoice::None)
        addTemplateAnatomy(figure, request, anatomy);
    if (saved && request.muscles) anatomy = withSavedSpecies(figure, std::move(anatomy), *saved, margin);
}

/// A TD's own muscle takes the place of a built-in one of its name.
void makeRoomForDeclared(const Figure& figure, std::span<const DeclaredMuscle> declared, Anatomy& anatomy) {
    std::vector<MuscleEdit> removals;
    for (const DeclaredMuscle& muscle : declared)
        for (const MuscleLayout& layout : layOutDeclared(figure, muscle))
            if (std::ranges::count(anatomy.muscles, layout.name, &Muscle::name) > 0)
                removals.push_back({.name = layout.name, .removed = true});
    anatomy = editedAnatomy(figure, std::move(anatomy), removals);
}

void addDeclared(const Figure& figure, const DeclaredMuscle& declared, Anatomy& anatomy) {
    for (MuscleLayout& layout : layOutDeclared(figure, declared)) {
        if (std::ranges::count(anatomy.muscles, layout.name, &Muscle::name) > 0)
            throw Error("{}: there is a muscle named \"{}\" already. Give this one another name.", declared.place.text,
                        layout.name);
        anatomy.add(figure, std::move(layout));
    }
}

}  // namespace

std::shared_ptr<const Body> buildBody(const RigSource& source, const SceneSettings& settings, const Warn& warn) {
    Character character = readCharacter(source.character, warn);
    connectLooseBones(character);
    faceOutward(character);
    Anatomy anatomy;
    anatomy.bones = articulate(character, source, warn);
    Groom groom = source.groom.empty() ? Groom() : readGroom(source.groom, character);
    Figure figure(std::move(character), source.roles);
    auto soft = alongside([&] { return SoftRigs(figure); });
    for (Bone& bone : anatomy.bones) bindToLimb(figure, bone);
    addSpecies(figure, source, settings.fat * figure.size, anatomy);
    makeRoomForDeclared(figure, source.declaredMuscles, anatomy);
    for (const std::string& note : anatomy.fitNotes) warn(fmt::format("{}: {}", figure.character.source, note));
    if (!source.muscles.empty()) addModelledMuscles(figure, readParts(source.muscles, figure.character, warn), anatomy);
    for (const DeclaredMuscle& declared : source.declaredMuscles) addDeclared(figure, declared, anatomy);
    return std::make_shared<const Body>(std::move(figure), soft.get(), std::move(anatomy), std::move(groom),
                                        source.muscleEdits);
}

std::shared_ptr<const RenderSurface> buildSurface(const Body& body, const Path& renderMesh, int subdivisions) {
    std::optional<Character> mesh = readRenderMesh(renderMesh, body.figure);
    return std::make_shared<const RenderSurface>(body, std::move(mesh), subdivisions);
}

std::string speciesTextOf(const Body& body, const RigSource& source, const SceneSettings& settings) {
    RigSource bare;
    const bool isPlain = source.savedSpecies.empty() ? source.species == SpeciesChoice::Plain
                                                     : readSavedSpecies(source.savedSpecies).base == "plain";
    bare.species = isPlain ? SpeciesChoice::Plain : SpeciesChoice::Automatic;
    Anatomy base;
    addSpecies(body.figure, bare, settings.fat * body.figure.size, base);
    return savedSpeciesText(speciesName(body.figure, isPlain), base, body.anatomy);
}

}  // namespace sinew
