/// A body plan and the left side of one measured individual, in metres: +X is its left, +Y up and +Z forward.
/// assets/species/README.md describes the files.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <variant>

#include "engine/content/built_in_species.hpp"
#include "solvers/geometry/implicit_solid.hpp"

namespace sinew {

/// A bone that rides on the girdle's outer end and slides over the ribs, as a shoulder blade does. Vectors are the left
/// one's, from the limb's root, in half-widths between the two roots.
struct SlidingBone {
    double upwardRotation;  ///< gained as the limb rises through `elevations` [rad]
    Vec2 elevations;        ///< from hanging down [rad]
    Vec3 normal;            ///< of its plane, about which it rotates upward
    Vec3 ribsCentre;        ///< of an upright elliptical cylinder
    double ribsWidthOverDepth;
    Vec3 innerEdge;  ///< stays on that cylinder, by turning the bone about the vertical
    Vec3 lowerTip;   ///< likewise, by tilting it
};

/// A bone in the tendon over a limb's middle joint, as a kneecap is.
struct SesamoidBone {
    double bendShare;  ///< how much of the joint's bend it follows
    // In the deepest bend, as shares of the upper bone's length:
    double sinkShare;  ///< how far it sinks between the condyles
    double rollShare;  ///< how far the lower bone rides around them
};

/// A shoulder blade that muscles alone hold to the ribs. It hangs from near its top, and rocks as the limb swings.
struct SlungBone {
    double swingShare;
    double sinkShare;  ///< of its length, by which it hangs lower when the limb bears no weight
};

/// A limb whose upper part lies inside the trunk, where rigs put their joints loosely or leave them out. Names are
/// landmarks'.
struct BuriedRoot {
    std::string top;     ///< the skin above it
    std::string outer;   ///< the skin ahead of a shoulder, or behind a hip
    double widthShare;   ///< of the trunk's half-width, at which its upper joint lies
    std::string girdle;  ///< the top of its shoulder blade; or empty
    double hoofedDrop;   ///< by which its upper joint lies lower on hooves, in the top's height over the end joint
};

/// A limb's end that turns with its forearm, whose two bones then cross. Its bones follow the rig's own joints.
struct HandShape {
    Vec3 thumbSide;
};

/// A limb's end that stands on the floor.
struct FootShape {
    std::string ball;    ///< the landmark towards which it points
    double lengthShare;  ///< of the skin's length, that its bones fill
};

enum LimbPair { kForelimbs, kHindLimbs };

/// Three bones from the trunk outward.
struct LimbChain {
    std::string name;
    std::array<std::string, 4> landmarks;  ///< its upper, middle and end joints, and its tip
    std::array<std::string, 3> regions;    ///< between those; the first two name cuts through the skin
    std::variant<HandShape, FootShape> end;
    std::variant<SlidingBone, SesamoidBone, SlungBone> derivedBone;
    std::string rootWidthFrom;  ///< cuts whose first passes through the limb's root; or empty
    double rootTwistRemoved;    ///< the share of the upper bone's twist that the flesh at its root does not follow
    double twistLimit;          ///< of the lower bone [rad]
    std::optional<BuriedRoot> buried = {};
};

/// A run of cuts through the trunk, from the pelvis to the head.
struct TrunkCuts {
    std::string skin;
    bool throughForelimbs;  ///< so their width is taken from the joints
    bool onNeck;            ///< so they are measured from the neck's joint
};

/// The joints of a rig that may carry a segment. From Girdle on they are a limb's.
enum class Binding { Pelvis, Spine, Neck, Head, Jaw, Tail, Girdle, Derived, Upper, Middle, End, Digit };

/// A rigid part of the body, to which the points of muscles and bones belong.
struct Segment {
    std::string name;
    Binding binding;
    std::optional<LimbPair> limb;        ///< that it binds to
    std::optional<int> limbRegion;       ///< which of that limb's regions fits it; otherwise the trunk does
    bool isHeld;                         ///< its skin follows the animation, and is not simulated
    double fat;                          ///< that covers it on the leanest body [m]
    std::vector<std::string> span = {};  ///< two landmarks, between which its bones are kept straight; or none
};

struct TemplatePoint {
    Vec3 position;
    Vec2 radii;     ///< of a flat muscle, both are half its thickness
    Vec3 wideAxis;  ///< zero in a flat muscle
    int segment;
};

struct TemplateMuscle {
    std::string name;
    std::vector<std::string> actions;                ///< the main one first
    std::vector<std::vector<TemplatePoint>> fibres;  ///< one in a slender muscle
    Vec2 bellySpan;                                  ///< in fractions of a slender muscle's length
    double hoofedGain = 1;                           ///< of its thickness in an animal with hooves; 0 if that lacks it
    double fat = 0;                     ///< or hide and skin muscle, that covers it on the leanest body [adult m]
    bool isWall = false;                ///< it lies under the skin muscle, and its own shape does not show
    bool hasCord = false;               ///< its tendon stands out under the skin
    double ridge = 0;                   ///< the share of a cord's ridge that its belly lifts
    bool isDraped = false;              ///< a tendinous sheet that lies on the slender muscles under it
    std::vector<int> boundFibres = {};  ///< as MuscleLayout has them
    std::string compartment = {};       ///< muscles that name the same one show as one mass
    Vec2 aponeurosis = Vec2::Zero();    ///< as MuscleLayout has it
};

struct TemplateBone {
    std::string name;
    int segment;
    bool paired;
    float cellSize;
    float blend;
    std::vector<SolidPart> parts;
    std::vector<Eigen::Vector4d> core;  ///< points and radii along a long bone
    std::optional<bool> isHoofed = {};  ///< if only hoofed animals have it, or only the others
    bool isWall = false;                ///< as a muscle may be
    double ridge = 0;                   ///< the share of a cord's ridge that its core lifts
};

/// A cut through the skin.
struct SkinSection {
    double along;  ///< the fraction of a limb bone, or the height on the trunk
    Vec3 centre;
    double halfWidth;
    double halfDepth;
};

/// Where fat gathers. A waist that is stouter than a lean one on the same frame shows how much there is.
struct FatPattern {
    std::string cuts;                                   ///< of the trunk
    Vec2 waist;                                         ///< the heights between which those cuts are the waist
    double leanGirth;                                   ///< a lean waist's, over the template's
    double frontShare;                                  ///< of the fat before and behind the trunk
    std::map<std::string, std::vector<double>> shares;  ///< by cut, its fat's depth over the waist's
};

/// Points of the skin as they are seen from one place inside, on the stretch between two landmarks.
struct SkinRing {
    std::string from, to;
    bool isOnMidline;  ///< the landmarks are moved onto it, and the points cover one side
    bool isClosed;     ///< the points go all round, so the skin also tells where the centre is
    Vec3 centre;
    std::vector<Vec3> points;
    Vec3 beyond = Vec3::Zero();  ///< the unit direction, if any, in which the skin may be a dewlap's or the belly's
};

/// What a body on all fours has in place of an upright trunk. Names are landmarks'.
struct LevelBody {
    std::string back;  ///< the skin over the middle of the spine
    std::string skullBase, nose, jawHinge, chin;
    std::vector<std::string> tail;
    Vec2 hoofedCannons;  ///< the fore cannon's length over the forearm's, as paws give way to hooves
    std::vector<SkinRing> rings;

    /// From 0 with paws to 1 with hooves, given the lengths of those two bones.
    [[nodiscard]] double hoofedness(double cannon, double forearm) const {
        return smoothstep(hoofedCannons[0], hoofedCannons[1], cannon / forearm);
    }
};

/// By the names of a species' landmarks: where one side of a figure has them [m].
using Landmarks = std::map<std::string, Vec3>;

struct Species {
    std::optional<LevelBody> level;            ///< then the next five are empty
    std::array<std::string, 2> sizeLandmarks;  ///< level with the rig's hind end joints, and with its fore upper ones
    std::string crown;                         ///< the landmark at the top of the head
    std::string shoulderTop;  ///< optional: a landmark on the skin, on the slope from the neck to the shoulder
    std::string cheek;        ///< optional: one on the skin over a cheekbone, where no hair grows
    std::vector<TrunkCuts> trunk;
    std::array<LimbChain, 2> limbs;  ///< by LimbPair
    std::vector<Segment> segments;
    FatPattern fat;
    /// A factor on the width and the depth of the forms that show through its skin.
    double reliefScale = 1;
    /// Flesh that hangs farther than this under the anatomy is a slack fold of skin, not fat [adult m].
    std::optional<double> slackDepth;
    /// A skin muscle and its fat fill every hollow to this depth, and only what stands out of them shows [adult m].
    std::optional<double> wallDepth;

    Landmarks landmarks;
    std::map<std::string, std::vector<SkinSection>> skin;
    std::vector<TemplateMuscle> muscles;
    std::vector<TemplateBone> bones;
};

/// The share of a muscle's points that limbs carry, and not the trunk.
[[nodiscard]] double shareOnLimb(const Species& species, const TemplateMuscle& muscle);

/// From the texts of species.json, muscles.json and bones.json. Throws an Error that names `folder`.
[[nodiscard]] Species parseSpecies(const std::string& folder, std::string_view plan, std::string_view muscles,
                                   std::string_view bones);

}  // namespace sinew
