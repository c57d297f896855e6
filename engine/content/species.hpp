/// The built-in anatomy: the left side of one measured man, in metres, arms down and palms forward.
/// assets/anatomy/README.md describes the files and gives their credits.
#pragma once

#include <map>
#include <string>

#include "solvers/geometry/implicit_solid.hpp"

namespace sinew {

enum class Segment {
    Pelvis,
    Lumbar,
    Thorax,
    Chest,
    Neck,
    Head,
    Clavicle,
    Scapula,
    Humerus,
    Ulna,
    Radius,
    Hand,
    Femur,
    Patella,
    Tibia,
    Foot,
    Toes
};

[[nodiscard]] inline bool isOnArm(Segment segment) { return segment >= Segment::Humerus && segment <= Segment::Hand; }
[[nodiscard]] inline bool isOnLeg(Segment segment) { return segment >= Segment::Femur; }

struct TemplatePoint {
    Vec3 position;
    Vec2 radii;     ///< of a flat muscle, both are half its thickness
    Vec3 wideAxis;  ///< zero in a flat muscle
    Segment segment;
};

struct TemplateMuscle {
    std::string name;
    std::vector<std::string> actions;                ///< the main one first
    std::vector<std::vector<TemplatePoint>> fibres;  ///< one in a slender muscle
    Vec2 bellySpan;                                  ///< in fractions of a slender muscle's length
};

struct TemplateBone {
    std::string name;
    Segment segment;
    bool paired;
    float cellSize;
    float blend;
    std::vector<SolidPart> parts;
    std::vector<Eigen::Vector4d> core;  ///< points and radii along a long bone
};

/// A cut through the skin.
struct SkinSection {
    double along;  ///< the fraction of a limb bone, or the height on the trunk
    Vec3 centre;
    double halfWidth;
    double halfDepth;
};

struct AnatomyTemplate {
    std::map<std::string, Vec3> joints;
    std::map<std::string, std::vector<SkinSection>> skin;
    std::vector<TemplateMuscle> muscles;
    std::vector<TemplateBone> bones;
};

[[nodiscard]] const AnatomyTemplate& anatomyTemplate();

}  // namespace sinew
