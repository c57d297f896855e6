/// The document that a user edits: actors, what they touch, and the shot's time.
#pragma once

#include <array>
#include <map>

#include "engine/core/files.hpp"
#include "engine/scene/face_scene.hpp"
#include "engine/scene/fix.hpp"
#include "engine/scene/mesh_roles.hpp"
#include "engine/scene/rig_edits.hpp"
#include "engine/scene/settings.hpp"
#include "engine/scene/skin_map.hpp"

namespace sinew {

/// A place on a joint's bone.
struct Attachment {
    std::string joint;
    std::array<double, 3> position{};  ///< in the bind pose, in the character file's units and axes

    bool operator==(const Attachment&) const = default;
};

/// A muscle described by its attachments and a few numbers. Sizes are in the character file's units.
struct DeclaredMuscle {
    std::string name;
    Attachment origin;
    Attachment insertion;
    std::vector<Attachment> via;
    double radius = 0;                       ///< of the belly at its thickest
    double flatness = 1;                     ///< its width over its depth
    std::array<double, 2> belly{0.1, 0.85};  ///< in fractions of the length
    bool mirror = false;                     ///< adds its twin on the other side
    Place place;

    bool operator==(const DeclaredMuscle&) const = default;
};

/// Automatic is the human or the quadruped, by the skeleton.
enum class SpeciesChoice { Automatic, Plain, None };

/// What the body is built from.
struct RigSource {
    Path character;
    Path skeleton;  ///< a BVH whose first frame is the rest pose, for a character without joints
    Path bones;     ///< modelled bones, in place of the built-in ones
    Path muscles;   ///< modelled muscles, likewise
    Path groom;     ///< Alembic curves, as hair
    SpeciesChoice species = SpeciesChoice::Automatic;
    Path savedSpecies;  ///< an edited anatomy, which names its own species
    std::vector<DeclaredMuscle> declaredMuscles;
    std::vector<MuscleEdit> muscleEdits;
    std::vector<RoleAssignment> roles;  ///< over the guessed ones, in order

    /// "auto", "plain", "none", or a saved species' file in `folder`.
    void setSpecies(const std::string& text, const Path& folder = {});

    bool operator==(const RigSource&) const = default;
};

struct Assignment {
    std::string key;
    std::string value;
    Place place;

    bool operator==(const Assignment&) const = default;
};

/// The declaration of the setting, if the assignment gives it keys; else null.
[[nodiscard]] const ParamSpec* keyedSpecOf(const Assignment& assignment);

/// A character, its motion, and all that a TD has set for it.
class Actor {
public:
    std::string name;  ///< empty for that of the character's file
    RigSource rig;
    Path renderMesh;                       ///< drawn and exported in place of the character's own meshes
    Path motion;                           ///< empty for the bind pose
    std::string take;                      ///< which of its animations plays; empty for the longest
    JointMap jointMap;                     ///< where retargeting guesses wrong
    std::map<std::string, double> shapes;  ///< weights, held for the whole shot
    MapLayers maps;                        ///< over the automatic values, in order
    FaceScene face;
    LookFiles look;
    std::vector<Fix> fixes;
    Path rigFile;                  ///< the saved tuning that it starts from, if any
    std::vector<Actor> inherited;  ///< what that file held, as one actor

    [[nodiscard]] std::string label() const { return name.empty() ? rig.character.stem().string() : name; }
    /// Adds a fix, under the first free name that starts with the one that it has.
    void addFix(Fix fix);

    /// Sets a key of settingsReference(), or "preset". In a muscle's name `*` matches anything, and a later assignment
    /// wins. Throws an Error that begins with `place`, and then changes nothing.
    void set(const std::string& key, const std::string& value, const std::string& place = "--set");

    /// Takes back the assignments whose keys start with `prefix`.
    void unset(const std::string& prefix);

    void unsetKey(const std::string& key) {
        std::erase_if(assignments_, [&](const Assignment& assignment) { return assignment.key == key; });
    }
    /// Moves every key and the face's clips.
    void shiftKeys(int frames);

    [[nodiscard]] const std::vector<Assignment>& assignments() const { return assignments_; }
    /// Keyed settings are as on `frame`, or else at their first keys.
    [[nodiscard]] SceneSettings settings(std::optional<double> frame = {}) const;
    /// Throws if an assignment names none of the muscles.
    [[nodiscard]] std::vector<MuscleSettings> muscleSettings(std::span<const std::string> names,
                                                             std::optional<double> frame = {}) const;

    bool operator==(const Actor&) const = default;

private:
    std::vector<Assignment> assignments_;
};

/// A mesh that flesh presses on, still or animated.
struct Collider {
    Path file;
    std::array<double, 3> position = {};  ///< from the world's centre, or from its joint [m]
    std::array<double, 3> turn = {};      ///< about X, then Y, then Z [degrees]
    double scale = 1;
    std::string joint = {};  ///< that carries it, if any
    std::string actor = {};  ///< whose joint that is; empty for the first

    bool operator==(const Collider&) const = default;
};

struct Scene {
    std::vector<Actor> actors{1};  ///< never empty
    std::vector<Collider> colliders;
    double fps = 24;
    int startFrame = 1;

    Path camera;

    /// Which actor is in hand. It is not saved, and takes no part in comparisons.
    struct Lead {
        int index = 0;
        bool operator==(const Lead& /*other*/) const { return true; }
    } lead;

    /// The one in hand, to which options and edits apply.
    [[nodiscard]] Actor& actor() { return actors[lead.index]; }
    [[nodiscard]] const Actor& actor() const { return actors[lead.index]; }
    /// By its label, in any letter case; -1 if there is none.
    [[nodiscard]] int findActor(const std::string& label) const;
    [[nodiscard]] std::vector<std::string> actorLabels() const;
    /// Takes it in hand, under a name that no other has.
    void addActor(Actor added);
    /// With the props that it carries.
    void removeActor(int index);
    /// All that is keyed moves with the motion.
    void moveStartTo(int frame);

    /// Unless it has that file already.
    void addCollider(const Path& file);

    bool operator==(const Scene&) const = default;
};

inline constexpr std::array kSpeciesChoices{"auto", "plain", "none"};
inline constexpr int kMostActors = 32;
inline constexpr Range kFpsRange{1, 1000};
inline constexpr Range kShapeRange{-10, 10};
inline constexpr int kFarthestFrame = 10'000'000;

[[nodiscard]] std::vector<std::string> presetNames();

}  // namespace sinew
